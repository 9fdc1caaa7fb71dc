"""Checks on how a treatment is given: its route, its timing, and whether it goes on."""

import re
from collections.abc import Hashable

from language.i18n import gettext_noop
from language.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.comparison import Comparison, Half
from translation.checks.senses import Cue, Language, Sense, Topic
from translation.checks.text import english
from translation.checks.topic_check import TopicCheck

_TREATMENTS = frozenset({SlotClass.DRUG, SlotClass.SURGERY})

ROUTE = Topic(
    Sense(
        "oral",
        r"p\.?o\.?|orally|(?<!nothing )by mouth|per os|oral(?= (?:form|route|antibiotic|steroid"
        r"|medic|anti))"
        r"|oral (?:form|route|anti\w+|steroids?|medications?)",
        "口服",
        r"oral|tab\w*|cap\w*|pills?|t(?:ake\w*|aking|ook)|swallow\w*|#|(?-i:OHA|OAD|[ND]OAC)s?",
        "[服吃吞喝]|經口|由口|口",
    ),
    Sense(
        "intravenous",
        r"(?-i:IV[DP]?|iv[dp]?)|i\.v\.?|intravenous(?:ly)?",
        "靜脈(?:內)?(?:注射|滴注|輸注|推注|點滴|給[藥予]|輸液)|靜注|靜滴|點滴",
        r"infus\w+|drip|bolus|push|pump|fluids?|hydration|parenteral|saline|line|IV\w+|pulse",
        "靜脈|輸液|輸注|IV|針劑",
    ),
    Sense(
        "intramuscular", r"(?-i:IM)|i\.m\.?|intramuscular(?:ly)?", "肌肉內?注射", "im", "肌肉|肌注"
    ),
    Sense(
        "subcutaneous",
        r"(?-i:SC|SQ|sc)|s\.c\.?|subq|subcutaneously|subcutaneous(?= inj)",
        "皮下注射|皮下給",
        "subcut\\w*",
        "皮下",
    ),
    Sense(
        "sublingual",
        r"(?-i:SL)|sublingual(?:ly)?|under (?:the|your) tongue",
        "舌下",
        "sl",
        "含|舌頭下",
    ),
    Sense(
        "inhaled",
        r"inhaled|inhalation(?! injur)|inhl?|nebuli[sz]\w+",
        "吸入(?!器|輔助|性肺炎|性[損灼嗆]?傷)|霧化",
        r"inhal\w+|puffs?|neb|mdi|dpi|aspirat\w+|ICS|LA[BM]A|breath\w*|FiO2",
        "噴|吸",
    ),
    Sense(
        "topical",
        r"topical(?:ly)?|topi|external use",
        "外用",
        r"appl\w+|ointment|cream|gel|lotion|ext|external\w*|local\w*",
        "局部|[塗擦抹敷點貼]|藥膏|眼藥",
    ),
    Sense(
        "rectal",
        r"rectally|per rectum|suppositor\w+|supp",
        "塞劑|栓劑|肛門塞",
        r"rectal|anal|PR|vag\w*",
        "直腸|肛",
    ),
    Sense("intrathecal", r"intrathecal(?:ly)?", "脊髓腔內|鞘內", "IT", "脊髓腔|椎管內"),
    english_idioms=(
        r"(?:stage|grade|class|type|fc|level|factor|nerve|CN|segment|[IV]+ ?[-,/]|DSM-?) ?IV"
    ),
)

MEAL = Topic(
    Sense(
        "before meals",
        r"(?-i:(?:QD|BID|TID|QID)? ?AC)(?! (?:regimen|joint|x|chemo))|a\.c\.?"
        r"|before (?:each |every |the )?(?:meals?|breakfast|lunch|dinner)",
        "[飯餐]前",
        r"bolus|before|ac|fasting|empty|pre-?\w+|prior|(?-i:\w+AC)",
        "空腹|前|AC",
    ),
    Sense(
        "after meals",
        r"(?-i:(?:QD|BID|TID|QID)? ?PC)|p\.c\.?|post-?prandial"
        r"|after (?:each |every |the )?(?:meals?|breakfast|lunch|dinner|eating)",
        "[飯餐]後",
        r"after\w*|pc|post\w*|(?-i:\w+PC)",
        "後|PC",
    ),
)
HOUR = Topic(
    Sense(
        "bedtime",
        r"(?-i:Q?HS|q?hs)|h\.s\.?|bedtime|before (?:sleep|bed)",
        "睡覺?前|就寢",
        r"\w*HS\w*|QID|night\w*|bed|sleep\w*|QN",
        "睡|晚上|夜",
    ),
    Sense(
        "morning",
        r"q(?:d ?)?am|every morning",
        "每[日天]?早[上晨]|早上(?=[服使]用)",
        r"mornings?|a\.?m|breakfast|QD",
        "早|晨|上午",
    ),
    Sense(
        "evening",
        r"qn|q(?:d ?)?pm|every (?:night|evening)|nightly",
        "每[日天]?晚(?!上?睡)",
        r"\w*nights?|evenings?|p\.?m|q?hs|bedtime|dinner|nocturnal",
        "晚|夜|下午|睡前",
    ),
)
NEED = Topic(
    Sense(
        "as needed",
        r"(?:[qbt]\w{1,4}|hs)?prn|p\.r\.n\.?|(?:as|if|when) (?:needed|necessary)",
        "(?:需要|必要)時(?!間)|視需要",
        r"required|if|when\w*|need\w*|necessary|sos|rescue|demand|for",
        "需要|必要|(?<![小同暫])時|若|如|視情況|備用|按需",
    ),
)

_DRUG_STOP = r"(?:[用藥掉止服]|(?=[A-Za-z ]))"
ACTION = Topic(
    Sense(
        "taper",
        r"taper\w*(?: (?:off|down))?",
        "(?:逐[漸步]|慢慢|緩慢)地?(?:減量|減藥|停[用藥])(?:[至到後並]停[用藥止])?"
        "|漸減(?![少輕緩退])",
        r"withdr\w+|wean\w*|gradual\w*|titrat\w+|slow\w*|step\w*|reduc\w+|decreas\w+",
        "減|降|調低|脫離",
    ),
    Sense(
        "hold",
        r"h[eo]ld|holding|withh[eo]ld|withholding|suspend\w*|paused",
        "暫停|暫時停[用止藥服]?|暫緩",
        r"temporar\w+|postpon\w+|defer\w*|interrupt\w*|delay\w*|skip\w*|NPO|off|avoid\w*",
        "暫|延[後期]|先[不停]",
    ),
    Sense(
        "stop",
        r"stop(?:s|ped|ping)?|quit(?:s|ted)?|discontinu(?!it)\w+|withdrawn|weaned (?:off|from)"
        r"|d/c(?= (?:the |all )?[a-z]{6,})|(?<!/)(?-i:DC|dc)(?:'?d|ed)?(?! shock| on \d| home"
        r"| today| with)",
        "停[用藥掉服]|停止|中止|終止",
        r"ceased?|off|withdr\w+|cessation|no (?:longer|more)|not (?:\w+ )?(?:tak|us)\w+|end\w*"
        r"|terminat\w+|cancel\w*|remov\w+|d/c|wean\w*"
        r"|arrest\w*|interrupt\w*|gave up|abort\w*|subsided|resolved|complet\w+|away|\w+pause",
        "停|止|戒|中斷|不再|未再|取消|移除|拔除|結束|解除|脫離|緩解|撤|不[要可能得]再|勿再|退",
    ),
    Sense(
        "resume",
        r"resum\w+|restart\w*|re-?initiat\w+",
        "恢復[使服]用|重新(?:開始|[使服]用|給予)|恢復用藥",
        r"again|back|re\w+|continu\w+",
        "恢復|重新|(?<![未不])再|重啟|回復|繼續",
    ),
    Sense(
        "continue",
        r"continu(?:e[sd]?|ing)",
        "繼續|續用",
        r"ke(?:ep\w*|pt)|maint\w+|continu\w+|remain\w*|still|persist\w*|ongoing|further|on|same"
        r"|complet\w+|another|more|stay\w*|until|unchanged|follow\w*|despite",
        "續|維持|仍|照[常舊]|保持|沿用|一直|不斷",
    ),
    Sense(
        "start",
        r"start(?:s|ed|ing)?|initiated|commenced",
        "開始[使服]用|加[上用]",
        r"[a-z]+",
        ".",
    ),
    english_idioms=(
        r"h[eo]ld(?:ing)? (?:a|an|the|his|her|your|on to|onto|things|objects|chopsticks"
        r"|urine)\b(?! (?:\w+ )?(?:drug|medic|dose|anti))"
        r"(?= (?:\w+ )?(?:meeting|conference|breath|head|cup|pen|baby|urine|bowl))"
        r"|(?:meeting|conference|family therapy) (?:\w+ ){1,4}held|h[eo]ld(?:ing)? (?:things"
        r"|objects|chopsticks|urine)"
    ),
    chinese_idioms="呼吸[中暫]時?[止停]+|心跳停止",
)
_FOR_A_WHILE = english(
    r"until|till|before|prior|(?:for|x) ?\S+ (?:days?|weeks?|hours?)|temporar\w+|resum\w+"
    r"|restart\w*|if|when|during|while|on the (?:day|morning)"
)
_FOR_GOOD = re.compile("permanent|for good|for life|永久|永遠|終[身生]|從此", re.IGNORECASE)
_ENDS = re.compile("[停完畢除撤]|脫離|不需")
_CHANGES_COURSE = re.compile(f"{_ENDS.pattern}|開始")
_NOT_BEFORE = re.compile(r"(?:\bnot|n't|\bnever|[不勿別未]|避免|禁止)[^,;。]{0,8}$", re.IGNORECASE)


class RouteCheck(TopicCheck):
    id = "route"
    name = gettext_noop("Route")
    topics = (ROUTE,)
    owner_classes = frozenset({SlotClass.DRUG})

    def interpret(
        self, pair: Comparison, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """The word "oral" is a route before a drug, and a part of the body elsewhere."""
        drugs = {slot.start for slot in pair.tagged.slots if slot.slot_class is SlotClass.DRUG}
        return [
            cue._replace(firm=True)
            if pair.english.quote(cue.span).lower() == "oral" and cue.end + 1 in drugs
            else cue
            for cue in sources
        ], targets


class TimingCheck(TopicCheck):
    id = "timing"
    name = gettext_noop("Timing of a dose")
    topics = (MEAL, HOUR, NEED)
    owner_classes = frozenset({SlotClass.DRUG})


class ActionCheck(TopicCheck):
    id = "action"
    name = gettext_noop("Stop, hold, taper or continue")
    topics = (ACTION,)
    owner_classes = _TREATMENTS
    keeps_to_its_clause = True

    def owners(self, pair: Comparison) -> list[Anchor]:
        """One drug may be held on one day and resumed on another."""
        actions = {cue.value for cue in ACTION.firm(pair.english.text, Language.ENGLISH)}
        return super().owners(pair) + (pair.number_anchors if len(actions - {"start"}) > 1 else [])

    def interpret(
        self, pair: Comparison, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        sources = _firm_up_english(pair, sources)
        sources, targets = _turn_denied(pair, sources, targets)
        if _is_for_a_while(pair):
            sources, targets = _stop_as_hold(sources), _stop_as_hold(targets)
        sources += _tapered_to_nothing(pair.english, sources)
        targets += _tapered_to_nothing(pair.chinese, targets)
        if not any(cue.firm for cue in targets) and not _CHANGES_COURSE.search(pair.chinese.text):
            # To take a drug for five years is to continue it.
            sources = [cue._replace(firm=cue.firm and cue.value != "continue") for cue in sources]
        return sources, targets


def _firm_up_english(pair: Comparison, cues: list[Cue]) -> list[Cue]:
    """Before a drug "keep" is to continue it, and "tapered off" ends in a stop."""
    drugs = {anchor.source[0] for anchor in pair.anchors if anchor.is_drug}
    found = []
    for cue in cues:
        words = pair.english.quote(cue.span).lower()
        kept = cue.value == "continue" and words in ("keep", "kept") and cue.end + 1 in drugs
        found.append(cue._replace(firm=cue.firm or kept))
        if cue.value == "taper" and words.endswith("off") and not _ENDS.search(pair.chinese.text):
            found.append(cue._replace(value="stop"))
    return found


def _turn_denied(
    pair: Comparison, sources: list[Cue], targets: list[Cue]
) -> tuple[list[Cue], list[Cue]]:
    """Where one side alone says "do not stop", the other may say "continue"."""

    def denied(half: Half, cues: list[Cue]) -> list[Cue]:
        return [cue for cue in cues if cue.firm and _NOT_BEFORE.search(half.text, 0, cue.start)]

    def turned(cues: list[Cue], chosen: list[Cue]) -> list[Cue]:
        either = ("stop", "hold", "continue")
        loose = [Cue(*cue.span, value, False) for cue in chosen for value in (cue.value, *either)]
        return [cue for cue in cues if cue not in chosen] + loose

    ours, theirs = denied(pair.english, sources), denied(pair.chinese, targets)
    return (
        (sources, targets) if ours and theirs else (turned(sources, ours), turned(targets, theirs))
    )


def _is_for_a_while(pair: Comparison) -> bool:
    for_good = _FOR_GOOD.search(pair.english.text + pair.chinese.text)
    return bool(_FOR_A_WHILE.search(pair.english.text) and not for_good)


def _stop_as_hold(cues: list[Cue]) -> list[Cue]:
    """To stop for a stated while is to hold."""
    other: dict[Hashable, str] = {"hold": "stop", "stop": "hold"}
    return cues + [Cue(*cue.span, other[cue.value], False) for cue in cues if cue.value in other]


def _tapered_to_nothing(half: Half, cues: list[Cue]) -> list[Cue]:
    tapers = (cue for cue in cues if cue.value == "taper")
    return [
        Cue(*cue.span, "stop", False) for cue in tapers if re.search("off|停", half.quote(cue.span))
    ]
