"""Content that a family may not know of. It only prompts a question, so it errs toward asking."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import pgettext_lazy

from language.analysis import Analysis
from language.clauses import Mood
from summaries.blocks import Kind
from translation.drafts import findings
from translation.drafts.models import Segment, Withholding


class Topic(TextChoices):
    HIV = "hiv", pgettext_lazy("sensitive topic", "HIV or a sexual infection")
    PSYCHIATRIC = "psychiatric", pgettext_lazy("sensitive topic", "Psychiatric history")
    PREGNANCY = "pregnancy", pgettext_lazy("sensitive topic", "Pregnancy")
    CANCER = "cancer", pgettext_lazy("sensitive topic", "Cancer")
    ABUSE = "abuse", pgettext_lazy("sensitive topic", "Abuse or addiction")


def _words(any_case: str, capitals: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z])(?:(?i:{any_case})|{capitals})(?![A-Za-z])|{chinese}")


_WORDS = {
    Topic.HIV: _words(
        r"hiv|(?:human|acquired) immuno-?deficiency|anti-?retroviral|(?:neuro)?syphilis|"
        r"gonorrho?ea|genital (?:herpes|warts?)|condyloma\w*|sexually transmitted|"
        r"biktarvy|triumeq|dovato|genvoya|odefsey|truvada|\w+tegravir",
        "AIDS|HAART|cART|PLWH|STD",
        "愛滋|後天免疫缺乏|免疫缺乏病毒|梅毒|淋病|(?<![急慢染發])性病(?![變灶毒史])|菜花",
    ),
    Topic.PSYCHIATRIC: _words(
        r"psychiatr\w+|psychos[ie]s|(?:anti)?psychotic\w*|schizo\w+|suicid\w+|self-?(?:harm|injur)\w*|"
        r"bipolar(?! (?:hemi|arthro|prosth|hip|caut|coag|electr|lead|pac|forceps|end|turp|radio))|"
        r"depressive|dysthymi\w+|mani[ac]|anorexia nervosa|bulimi\w+|obsessive|delusion\w*|"
        r"(?<!st )(?<!st-)(?<!t-t )(?<!pr )(?<!segment )(?<!tory )(?<!marrow )(?<!cns )"
        r"depression(?! fracture)|(?:intentional|deliberate)(?: drug)? (?:overdose|ingestion)|"
        r"(?:anxiety|panic|personality|mood|eating|adjustment|conversion|stress) disorder|"
        r"clozapine|clozaril|lithium",
        "MDD|PTSD|OCD|GAD",
        "精神科|身心科|精神病|思覺失調|精神分裂|憂鬱|躁鬱|雙相|自殺|自傷|自殘|焦慮症|恐慌症|人格障礙",
    ),
    Topic.PREGNANCY: _words(
        r"(?<!avoid )(?<!prevent )(?<!become )(?<!becoming )(?<!get )pregnan\w+|abortion|"
        r"miscarriage|(?:primi|multi)gravida|gravida|weeks'? (?:of )?gestation|hyperemesis|"
        r"(?:ob|obstetric\w*|prenatal|antenatal) (?:opd|clinic|care|visit)|"
        r"hcg (?:was |is |test )*(?:positive|\(\+\))",
        r"G\d+ ?P\d+\w*|IUP|IUFD",
        "(?<!避免)懷孕|妊娠|流產|墮胎|引產|子宮外孕|產檢",
    ),
    Topic.CANCER: _words(
        r"cancer\w*|\w*carcinom\w+|\w*sarcoma|lymphoma|leuka?emia|myeloma|melanoma|\w*blastoma|"
        r"glioma|hepatoma|mesothelioma|seminoma|metasta\w+|chemotherapy|oncolog\w+|hospice|"
        r"malignan(?:cy|cies|t(?! (?:hypert|otitis|arrhyth|syndrome|mca|middle)))|"
        r"(?:breast|lung|colon|rectal|gastric|prostate|oral|cervical|ovarian|bladder) ca",
        r"HCC|RCC|SCC|SqCC|NPC|N?SCLC|DLBCL|AML|CML|CLL|GIST|CCRT|y?[cp]T[\dx]\w?N[\dx]\w*",
        "癌|惡性(?!高|貧血)|淋巴瘤|白血病|骨髓瘤|肉瘤|化療|化學治療|腫瘤科|安寧",
    ),
    Topic.ABUSE: _words(
        r"abus(?:e|ed|er|ive)|assault\w*|raped?|violence|maltreat\w+|battered|non-?accidental|"
        r"(?:child|elder) neglect|(?:hit|beaten|kicked) by (?:his|her)|"
        r"heroin|(?:meth)?amphetamines?|methadone|illicit|addict\w*|alcoholism|"
        r"(?:alcohol|substance|drug|opioid) (?:use disorder|dependence|withdrawal)",
        "IVDU|IDU|PWID",
        "家暴|家庭暴力|虐待|受虐|兒虐|性侵|毒品|吸毒|藥癮|酒癮|成癮|濫用|海洛因|安非他命|美沙冬",
    ),
}
_OF_A_RELATIVE = re.compile(
    r"(?i)\bfamily history|\b(?:(?:grand)?(?:mother|father)|sister|brother|aunt|uncle)"
    r" (?:also )?(?:had|has|died)\b"
)


class Mention(NamedTuple):
    segment: Segment
    topics: list[Topic]
    is_needed: bool  # A medicine or a warning: to withhold it unawares could do harm.


def undecided(segments: Sequence[Segment]) -> list[Mention]:
    """Those that nobody has yet chosen to withhold or to keep."""
    suspects = [
        each
        for each in segments
        if any(words.search(f"{each.source}\n{each.target}") for words in _WORDS.values())
    ]
    decided = set(
        Withholding.objects.filter(segment__in=suspects).values_list("segment", flat=True)
    )
    suspects = [each for each in suspects if each.pk not in decided]
    return [
        Mention(segment, topics, _is_needed(segment, analysis))
        for segment, analysis in zip(suspects, findings.tag_segments(suspects), strict=True)
        if (topics := topics_of(analysis, segment.target, segment.section.key))
    ]


def topics_of(analysis: Analysis, chinese: str, section_key: str = "") -> list[Topic]:
    """What is denied is no secret, but for HIV: that a test was done may be one."""
    topics = []
    for topic, words in _WORDS.items():
        found = [match.span() for match in words.finditer(analysis.text)]
        stated = [
            span
            for span in found
            if not any(scope.kind == "negation" for scope in analysis.scopes_over(span))
        ]
        is_relatives = topic == Topic.CANCER and (
            section_key == "family_history" or _OF_A_RELATIVE.search(analysis.text)
        )
        is_told = bool(stated or (found and topic == Topic.HIV))
        if (is_told or (not found and words.search(chinese))) and not is_relatives:
            topics.append(topic)
    return topics


def _is_needed(segment: Segment, analysis: Analysis) -> bool:
    is_warning = any(clause.mood == Mood.CONDITION for clause in analysis.clauses)
    is_order = segment.on_sheet and (segment.kind == Kind.MEDICINE or is_warning)
    return is_order or segment.states_allergies
