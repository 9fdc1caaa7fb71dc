// Lays out the papers of `paper.py`. They must read well from a black-and-white printer.

#let papers = json(bytes(sys.inputs.papers))
#let grey = luma(45)
#let red = rgb("#b42318")
#let margin = (x: 13mm, top: 18mm, bottom: 14mm)
#let (body-width, body-height) = (210mm - 2 * margin.x, 297mm - margin.top - margin.bottom)

#set document(title: papers.first().title.chinese, author: "MedSum")
#set text(font: "Noto Sans CJK TC", lang: "zh", region: "TW", top-edge: 0.88em, bottom-edge: -0.12em)
#set par(leading: 0.3em, spacing: 0.4em)
// A figure stays on one line with its unit.
#show regex("[0-9.]+ (mg|mcg|mL|g|IU|mEq)\\b"): box

// The font has one weight.
#let heavy(body, ink: black) = text(fill: ink, stroke: 0.03em + ink, body)
#let small(body) = text(size: 0.85em, fill: grey, body)
#let foreign(paper, body) = text(lang: paper.language, region: none, hyphenate: false, body)

#let stacked(paper, item, strong: false) = {
  if strong { heavy(item.chinese) } else { item.chinese }
  if item.other != "" { linebreak() + text(size: 0.85em, foreign(paper, item.other)) }
  if item.note != "" { linebreak() + small(item.note) }
}

#let ruled(paper, item) = {
  let row(cells, is-head: false) = {
    let column = 0
    for cell in cells {
      let is-centred = column in item.centred and cell.span == 1
      (table.cell(
        colspan: cell.span,
        breakable: false,
        align: horizon + if is-centred or is-head { center } else { left },
        fill: if is-head { luma(232) },
        stacked(paper, cell, strong: is-head or (is-centred and cell.chinese != "—")),
      ),)
      column += cell.span
    }
  }
  set text(size: 0.9em)
  set par(leading: 0.2em)
  table(
    columns: item.shares.map(share => share * 1fr),
    stroke: 0.5pt,
    inset: (x: 0.25em, y: 0.3em),
    ..if item.head != () { (table.header(..row(item.head, is-head: true)),) },
    ..item.rows.map(cells => row(cells)).flatten(),
  )
}

#let entry(paper, item, has-bullet) = {
  if "rows" in item { return ruled(paper, item) }
  let body = if not paper.is_sheet { stacked(paper, item) } else if item.other != "" {
    grid(columns: (1fr, 1.1fr), gutter: 0.8em, item.chinese, foreign(paper, item.other))
  } else { item.chinese + if item.note != "" { h(0.6em) + box(small(item.note)) } }
  if has-bullet { grid(columns: (0.9em, 1fr), pad(top: 0.38em, left: 0.1em, circle(radius: 0.13em, fill: black)), body) }
  else { block(body) }
}

#let section(paper, part) = {
  let title = heavy(part.title.chinese + if part.title.other != "" { h(0.6em) + foreign(paper, part.title.other) })
  let has-bullet = paper.is_sheet and (part.style == "list" or part.content.len() > 1)
  let body = {
    if part.title.chinese != "" { block(sticky: true, below: 0.35em, heading(level: 2, title)) }
    for item in part.content { entry(paper, item, has-bullet) }
  }
  let is-short = paper.is_sheet and part.content.len() < 8
  if part.style == "box" {
    block(width: 100%, above: 0.7em, stroke: 1.6pt, radius: 3pt, inset: 0.45em, breakable: not is-short, body)
  } else { block(width: 100%, above: 0.75em, body) }
}

#let whole(paper, size) = {
  set text(size: size)
  show heading: set text(size: size * 1.08, weight: "regular")
  show heading.where(level: 1): set text(size: size * 1.5)
  show heading: set block(above: 0pt, below: 0.45em)
  let title = paper.title
  heading(heavy(title.chinese + if title.other != "" { h(0.6em) + foreign(paper, title.other) }))
  paper.facts.map(((label, value)) => box(small(label) + h(0.35em) + value)).join(h(1.2em, weak: true) + sym.zws)
  for part in paper.parts { section(paper, part) }
  block(width: 100%, above: 0.8em, stroke: (top: 0.5pt), inset: (top: 0.4em), breakable: false, {
    set text(size: 10pt)
    for note in paper.notes { block(note.chinese + if note.other != "" { linebreak() + foreign(paper, note.other) }) }
  })
}

// The largest type that keeps a sheet on one page, or else on two. Nothing is ever cut to fit.
#let fitting(paper) = {
  let height(size) = measure(block(width: body-width, whole(paper, size))).height
  let sizes = (15pt, 14pt, 13pt, 12.5pt, 12pt)
  if height(sizes.last()) <= body-height { return sizes.find(size => height(size) <= body-height) }
  (14pt, 13pt).find(size => height(size) <= 1.8 * body-height)
}

#for paper in papers {
  set page(
    paper: "a4",
    margin: margin,
    header: block(width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 3pt), text(size: 11pt, grid(
      columns: (auto, 1fr, auto),
      gutter: 1em,
      paper.hospital, align(center, heavy(paper.mark, ink: red)), paper.identity,
    ))),
    footer: context align(center, text(size: 9pt)[第 #here().page() 頁，共 #counter(page).final().first() 頁]),
    background: if paper.watermark != "" {
      pdf.artifact(rotate(-35deg, text(size: 90pt, fill: red.lighten(90%), paper.watermark)))
    },
  )
  context {
    let size = if paper.is_sheet { fitting(paper) }
    whole(paper, if size == none { 12pt } else { size })
  }
}
