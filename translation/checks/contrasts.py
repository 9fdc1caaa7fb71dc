"""Checks on meanings that have an opposite: side, direction, doubt, allergy, whose history."""

import re
from collections.abc import Iterator

from language.flags import Flag
from language.i18n import gettext_noop
from language.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.base import LOST
from translation.checks.comparison import Comparison
from translation.checks.cues import SIDE
from translation.checks.senses import NOTHING, Cue, Sense, Topic
from translation.checks.text import blank, within
from translation.checks.topic_check import TopicCheck

CHANGE = Topic(
    Sense(
        "up",
        r"increas\w+|elevat\w+|rais(?:e[sd]?|ing)|ros?e|ris(?:e[sn]?|ing)|up-?titrated|titrated up"
        r"|escalated|doubled?|gain(?:ed)?|enlarged|leu[ck]ocytosis|climbed|high(?:er)?"
        r"|hyper(?:[a-z]+emia|tension|thyroidism)",
        "變[大多高]|胖了|加[到至大]|增加|[上回]升|升高|升[至到為]|提高|調[高升]|增[至為量高多]"
        "|加量|加倍|[偏過]高|升階|高(?=血)|亢進",
        r"up|more|hyper\w+|\w+cytosis|\w+philia|add\w*|improv\w+|enlarg\w+|grew|worse\w*"
        r"|progress\w+"
        r"|peak\w*|above|over|exce\w+|poly\w+|recover\w+|>|↑",
        "[增升高加多長大抬漲]|↑",
    ),
    Sense(
        "down",
        r"decreas\w+|reduc\w+|lower(?:ed|ing)|dropp(?:ed|ing)|drop|fell(?= (?:from|to) \d)"
        r"|declin\w+"
        r"|down-?titrated|titrated down|de-?escalated|halved?|diminish\w+|low|taper\w*"
        r"|hypo(?:[a-z]+emia|tension|thyroidism)|weight loss|lost(?= \d)|shr[au]nk|\w+penia"
        r"|desaturat\w+",
        "變[小少低]|縮小|瘦了|減到|減少|下降|降低|降[至到為]|調[低降]|減[至為量輕半弱]|[偏過]低"
        "|降階|低(?=血)|低下",
        r"down|small\w*|less|hypo\w+|\w+penia|lower|los[st]|f[ae]ll\w*|improv\w+|poor|subsid\w+"
        r"|reliev\w+"
        r"|cut|below|under|olig\w+|shr[aui]nk|wean\w*|restrict\w+|limit\w*|<|↓",
        "[減降低少小退掉縮]|差|↓",
    ),
)
OPPOSITES = (
    Topic(
        Sense(
            "partly",
            r"not (?:be )?(?:completely|totally|fully|entirely|all)",
            "[不未沒]有?能?(?:完全|全部)",
        ),
        Sense(
            "not at all", "not at all|completely unable", "(?:完全|全部|全都)[不未沒無]", "no|any"
        ),
    ),
    Topic(
        Sense("only then", r"not(?= [^,;]* until)", "才"),
        Sense("still not", "still not", "[仍尚還][未沒不]"),
    ),
    Topic(
        Sense(
            "good",
            r"(?<!not )(?<!none was )(?:good|well|fair|effective|successful(?:ly)?|smoothly)",
            "(?<![不未無沒])(?:良好|有效|成功|順利)",
            chinese_loose="[佳好可]",
        ),
        Sense(
            "bad",
            r"poor(?:ly)?|ineffective|failed",
            "不[良佳好]|無效|失敗|[很較]差",
            r"not?|without|un\w+|im\w+|in\w+|mal\w+|dys\w+|fail\w*|bad\w*",
            "[不未無差]",
        ),
    ),
    Topic(
        Sense("cervical", r"(?-i:C)[1-7](?![\dD])|c-spine|cervical spine", "頸椎"),
        Sense(
            "thoracic",
            r"(?-i:T)(?:1[0-2]|[1-9])(?!\d)|t-spine|thoracic spine",
            "胸椎",
            r"thorac\w+",
        ),
        Sense("lumbar", r"(?-i:L)[1-5](?!\d)|l-spine|lumbar", "腰椎", r"\w*lumb\w+"),
    ),
    Topic(
        Sense(
            "unlikely",
            r"unlikely|(?:less|not) (?:likely|favou?red)|low (?:probability|possibility|suspicion)",
            "不太?可能|不太?像|較不|(?:可能性|機[率會])[較很偏不]?[低小]|(?:可能性"
            "|機[率會])不[高大]",
            "not?",
            "[不低]",
        ),
        Sense(
            "likely",
            r"(?:most|more|very|highly) (?:likely|suspected)|probabl[ey]|likely|favou?r(?:ed)?",
            "[很最極較]有?可能|高度懷疑|(?:可能性|機[率會])[較很]?[高大]",
            r"suspect\w*|high",
            "可能|疑|傾向",
        ),
    ),
    Topic(
        Sense(
            "pending",
            r"pending|awaited|not yet (?:available|reported)",
            "尚未出|等待|待[報確]",
            chinese_loose="[尚待還]",
        ),
        Sense("reported", "negative|positive|normal|benign", "陰性|陽性|正常|良性", "no|not"),
    ),
    Topic(
        Sense(
            "planned",
            r"will|planned|scheduled|is going to",
            "預[計定]|將(?=[於會在])|計[畫劃]",
            r"plan\w*|arrang\w+|for|to",
            "[將擬會]|安排",
        ),
        Sense(
            "done",
            r"underwent|s/p|was (?:done|performed)",
            "已經?(?:接受|完成|施行|進行)|曾接受",
            r"\w+ed|had|has",
        ),
    ),
    Topic(
        Sense(
            "above",
            "above|higher than|exceed\\w*",
            "(?<![不勿得可])(?:高於|超過)",
            r"over|more|>|beyond|high\w*",
            "[高上超]",
        ),
        Sense(
            "below",
            "below|lower than",
            "(?<![不勿得可])低於",
            r"under|less|<|low\w*|sub\w+",
            "[低下]|不[到足]",
        ),
    ),
    Topic(
        Sense(
            "suggested",
            r"suggest(?:s|ed|ing)?|considered",
            "疑似|可能",
            chinese_loose="建議|初步|考慮",
        ),
        Sense("confirmed", r"confirm\w+|prove[dn]|definite", "確診|證實|確定", r"diagnos\w+", "確"),
    ),
    Topic(
        Sense(
            "better",
            r"improv\w+|better|relieved|subsided|resolved",
            "改善|好轉|緩解|消退|進步",
            r"recover\w+|eas\w+|relie\w+|remission|respon\w+|control\w*|correct\w+",
            "[好減退消降]|恢復",
        ),
        Sense(
            "worse",
            r"wors\w+|(?<=disease )progress(?:ed|ion)|deteriorat\w+|aggravat\w+|exacerbat\w+",
            "惡化|加劇|變差|加重",
            r"progress\w*|increas\w+|declin\w+|flare\w*|poor\w*",
            "[差重劇]|急性發作|進展|演變",
        ),
    ),
    Topic(
        Sense("benign", "benign", "良性"),
        Sense("malignant", r"malignan\w+", "惡性", r"cancer|\w+oma", "癌"),
    ),
    Topic(
        Sense("acute", "acute", "急性", "sudden|attack|flare", "急|突"),
        Sense("chronic", "chronic", "慢性", "old|long", "長期"),
    ),
    Topic(
        Sense("positive", r"positive|\(\+\)", r"陽性|\(有\)|\(\+\)", r"\d\+|yield\w*|grew", "有"),
        Sense("negative", r"negative|\(-\)", r"陰性|\(無\)|\(-\)", "no|not|without", "[無未沒]"),
    ),
    Topic(
        Sense(
            "normal",
            "(?<!not )normal|unremarkable",
            "(?<!不)正常|[無未沒]有?見?(?:明顯|特殊|任何)?異常",
            r"no|not|without|negative|WNL",
        ),
        Sense(
            "abnormal",
            r"(?<!no )(?<!significant )(?<!obvious )abnormal\w*",
            "(?<![無未沒有見顯殊何])異常|(?<![沒未])有異常|不正常",
            r"impair\w+|dys\w+|anomal\w+",
            "不",
        ),
    ),
    Topic(
        Sense(
            "upper",
            "upper|(?-i:[LR]U[LQE])",
            "上(?=[肢葉腹段臂唇背眼肺]|消化|呼吸)",
            r"sup\w+|epi\w+|arms?|U[A-Z]+",
            "上",
        ),
        Sense(
            "lower",
            "lower|(?-i:[LR]L[LQE])",
            "下(?=[肢葉腹段唇背眼肺]|消化|呼吸)",
            r"inf\w+|low|legs?|L[A-Z]+|hypog\w+",
            "下",
        ),
    ),
    Topic(
        Sense(
            "before",
            r"before|prior to|pre-?op\w*",
            "[之以術院療]前|前(?=[,\\d一兩三])",
            r"ago|pre\w+|prior|past|until|earlier|last|history",
            "前|先",
        ),
        Sense(
            "after",
            r"after|post-?op\w*",
            "[之以術院療]後|後(?=[,\\d一兩三])",
            r"later|post\w*|then|since|follow\w+|s/p|POD|afterwards?|subsequent\w*|next",
            "後|經",
        ),
    ),
    Topic(
        Sense("susceptible", "susceptible|sensitive to", "敏感|感受性", "sensitiv\\w+"),
        Sense("resistant", r"resistan\w+", "抗藥", "refractory|[A-Z]*R[A-Z]+", "抗|頑固|難治"),
    ),
)
ALLERGY = Topic(
    Sense(
        "allergy",
        r"allerg\w+|(?-i:NKD?A)|anaphyla\w+",
        "過敏",
        r"hypersensitiv\w+|atop\w+|sensitiv\w+|antihistamines?|hay fever|Henoch",
        "敏",
    ),
)


ANAPHYLAXIS = Topic(
    Sense("anaphylaxis", r"anaphyla\w+", NOTHING, chinese_loose="休克|嚴重|全身|急性")
)
_ALLERGENS = re.compile(
    r"allerg(?:ic|y|ies)(?: history)?(?: to|:) (?P<what>(?:(?!\b(?:but|with|which|so|was"
    r"|no)\b)[\w -])+)",
    re.IGNORECASE,
)


LIMITS = (
    Topic(
        Sense(
            "positive",
            NOTHING,
            "陽性",
            r"positiv\w+|pos|\+|detect\w*|yield\w*|grew|reactive|carrier|sign|show\w*|present"
            r"|confirm\w*",
        )
    ),
    Topic(Sense("until", "until|till", NOTHING, chinese_loose="[到至才前止直待等]")),
    Topic(Sense("except", "except|other than", NOTHING, chinese_loose="[除僅只唯惟但外]")),
    Topic(
        Sense(
            "if",
            "(?<!even )(?<!as )if",
            NOTHING,
            chinese_loose="[若如時則就視倘當]|是否|一旦|的話|萬一|請",
        )
    ),
)


class LimitCheck(TopicCheck):
    id = "condition"
    name = gettext_noop("Condition or exception")
    topics = LIMITS


class SideCheck(TopicCheck):
    id = "side"
    name = gettext_noop("Left, right or both sides")
    topics = (SIDE,)

    def interpret(
        self, pair: Comparison, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """Left and right together are both sides."""
        for cues, others in ((sources, targets), (targets, sources)):
            sides = {cue.value: cue for cue in cues if cue.firm}
            if {"left", "right"} <= sides.keys() and not any(
                other.firm and other.value != "bilateral" for other in others
            ):
                cues.append(sides["left"]._replace(value="bilateral", firm=False))
                both = [other for other in others if other.value == "bilateral"]
                others += [c._replace(value=v, firm=False) for c in both for v in ("left", "right")]
        return sources, targets

    def owners(self, pair: Comparison) -> list[Anchor]:
        return pair.anchors + pair.number_anchors


class ChangeCheck(TopicCheck):
    id = "direction"
    name = gettext_noop("Increase or decrease")
    topics = (CHANGE,)
    contradictions_only = True
    owner_classes = frozenset({SlotClass.DRUG, SlotClass.TEST})


class OppositeCheck(TopicCheck):
    id = "opposite"
    name = gettext_noop("Opposite meaning")
    topics = OPPOSITES
    contradictions_only = True
    owner_classes = frozenset({SlotClass.DRUG, SlotClass.TEST})


class AllergyCheck(TopicCheck):
    id = "allergy"
    name = gettext_noop("Allergy")
    topics = (ALLERGY, ANAPHYLAXIS)
    keeps_to_its_clause = True

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from list(super().run(pair)) or self._allergen_lost(pair)

    def owners(self, pair: Comparison) -> list[Anchor]:
        allergens = _allergens(pair)
        return [anchor for anchor in pair.anchors if anchor.is_drug or anchor in allergens]

    def _allergen_lost(self, pair: Comparison) -> Iterator[Flag]:
        rest = set(blank(pair.chinese.text, (a.target for a in pair.anchors if a.target)))
        for term in _allergens(pair):
            if not term.target and not term.is_drug and not rest & set("".join(term.wordings)):
                yield self.flag(pair, LOST, source=term.source)


def _allergens(pair: Comparison) -> list[Anchor]:
    named = [match.span("what") for match in _ALLERGENS.finditer(pair.english.text)]
    return [term for term in pair.terms if any(within(term.source, span) for span in named)]
