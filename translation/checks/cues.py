"""The words of negation, doubt and side, in chart English and in Taiwan's Chinese."""

import re
from collections.abc import Hashable

from translation.checks.senses import NOTHING, Cue, Language, Sense, Topic
from translation.checks.text import fold

_NOT_EXCLUDED = (
    r"(?:can ?not|can't|could ?n[o']t|not|unable to|(?:yet|remains?|needs?|should|must|has|is)"
    r"(?: to)?|to)(?: (?:yet|be|been|\w+ly|still))* (?:ruled? out|excluded?|r/o)"
)
_CHINESE_NOT_EXCLUDED = (
    r"(?:無法|不能|未能|難以|尚未|不可|[不未待需須應要])(?:完全|進一步|加以|再|先|被|予以)?排除"
    r"|待排"
)

_CHINESE_TO_EXCLUDE = "(?<![可予得加足])[以來]排除|為了?排除"


def _family(name: str, english: str, chinese: str) -> Sense:
    return Sense(name, NOTHING, NOTHING, english, chinese)


NEGATION = Topic(
    Sense(
        "negation",
        english=(
            r"no|not|\w+n't|cannot|never|neither|nor|none|nothing|nil|without|w/o|unable"
            r"|den(?:y|ie[sd]|ying)|negative|neg|absent|absence|free (?:of|from)|(?<=-)free"
            r"|free(?= (?:\w+ )?margins?)|(?<=margin )free|(?<=margins )free"
            r"|(?<=symptom )free|(?<=seizure )free|(?<=pain )free|(?<=disease )free|(?<=fever )free"
            r""
            r"|ruled out|excluded|avoid\w*|refus(?:e[sd]?|ing|al)|afebrile|(?-i:NKD?A|DNR|DNI)"
            r"|\( ?- ?\)|failed to|un(?:resect|palp|detect)\w*"
            r"|inoperable|contraindicated|declined(?= by (?:the|his|her)| the| further| to [a-z])"
            r"|lost (?:to )?follow|prohibited|forbidden|(?<=was )free|(?<=were )free|(?<=is )free"
        ),
        chinese=(
            r"沒有|否認|無法|不能|不可|不要|不得|尚未|並非|避免|避開|禁止|禁用|拒絕|陰性|排除"
            r"|[不無未沒勿]|別(?=[再吃喝用開做碰提抽搬讓把自動])|\( ?- ?\)"
        ),
        english_loose=(
            r"less|unless|until|instead|rather|against|except|only|regardless|too|room air"
            r"|(?-i:RA)|exclu\w+"
            r"|rules? out|ruling out|(?-i:NPO|DNR|DNI|AAD|AMA|NP|N/A)|fasting|idiopathic|occult"
            r"|silent|naive|plain|dry|bed-?(?:ridden|bound)|excused|spar\w+|guarded|off|out"
        ),
        chinese_loose=r"[非否陰才]",
    ),
    # Words that may stand for a negation, in families: one of them answers its like first.
    _family(
        "lacking",
        r"un(?!der|til|it|i[lfo]|less)\w{3,}|non-?\w*|(?!un|regard)\w+less\w*|fail\w*|lack\w*"
        r"|in(?:ab|act|ad|app|com|conc|cons|cont|cor|cur|dep|dis|eff|elig|op|suf|tol|vis|vol)\w+"
        r"|intractable|im(?:mob|pal|pos|pair|prop|mat|bal)\w+|irre\w+|illegible|nulli\w+|sessile"
        r"|amnesia|indefinite\w*"
        r"|a(?:sympt|typ|nur|septic|pn|phas|vasc|menor|nicter|traum|systol|rrhy|norex)\w+"
        r"|poor\w*|hardly|barely|seldom|rarely|difficult\w*|trouble|lost|loss|miss\w*|little"
        r"|refractory|resistant|in vain|ignor\w+|neglect\w*|forg[eo]t\w*|free",
        "[缺失難欠差]|[很極鮮甚]少|昏迷|中斷",
    ),
    _family(
        "forbidding",
        r"declin\w+|contraindicat\w+|prohibit\w+|forbid\w*|refrain\w*|abst\w+|prevent\w*"
        r"|protect\w*|dislike\w*"
        r"|prophyla\w+|stay\w* (?:at )?home|away|hesitat\w+|reluctant",
        "[免禁忌拒防]|遠離",
    ),
    _family(
        "stopping",
        r"stop\w*|quit\w*|discontinu\w+|h[eo]ld|withh[eo]ld|cancel\w*|defer\w*|postpon\w+"
        r"|omit\w*|skip\w*|cessation|ceased|(?-i:DC)",
        "停止?|戒|止(?![痛血咳吐瀉癢])",
    ),
    _family(
        "normal", r"clear\w*|normal\w*|smooth\w*|intact|quiet|(?-i:WNL|NAD|NED)", "正常|順利|乾淨"
    ),
    _family("ended", r"resolved|subsided|disappear\w*|gone", "消[失退]|[已漸]退|退燒|緩解"),
    _family("unchanged", r"stationary|persist\w*|pending|await\w*|same|still", "一樣|相同|依舊|仍"),
    _family(
        "bounded", r"limit\w*|restrict\w*|max\w*|at most|above|below|least", "最多|至多|以[內下]"
    ),
    english_idioms=(
        rf"{_NOT_EXCLUDED}|not only|(?:whether )?or not|no\. ?\d+|not un\w+|no matter"
        r"|negative symptoms"
        r"|not (?:\w+ly )?free(?: of| from)?|without stopping|without delay|with or without"
        r"|(?:gram|triple|coagulase)[- ]negative|negative[- ](?:pressure|(?:fluid )?balance)"
        r"|not otherwise specified"
    ),
    chinese_idioms=(
        rf"{_CHINESE_NOT_EXCLUDED}|{_CHINESE_TO_EXCLUDE}|非常|未來|不過(?![敏量度多])|不但|不僅"
        r"|不只|不論|無論|不管|是否|與否"
        r"|有無|有沒有|能不能|是不是|會不會|能否|不間?斷|不知不覺|不停(?![用藥止])|不久|不時"
        r"|不少(?!於)|不等|不一(?![定致])|不同(?!意)|不慎"
        r"|不小心|不幸|不料|不錯|不然|否則|差不多|不得不|不得已|(?:無法|不可)(?=避免)|無意[間中]"
        r"|不經意|無名指|淹沒|沒入"
        r"|不[鏽銹]鋼|[氏蘭三酶]陰性|[特分個區類性級識辨鑑告]別|別[的人處]|[陰會]陰"
        r"|陰[道莖囊部唇影]|免疫|防曬|(?<=[法可])避免"
    ),
)

# Everyday words for a state, which happen to be built on a negation: 無力 is weakness.
_NEGATIVE_WORD = re.compile(
    r"不(?:適(?![合用宜])|舒服|全|整|齊|良|佳|好|足|夠|振|安(?![全排])|穩|清|明(?!顯)|詳|順|暢|通"
    r"|易"
    r"|孕|便|均|正(?!常)|調|當|利|寧|耐|對稱|規[則律]|自[主覺]|典型|完[全整]|平衡|協調|省人事|定"
    r"|連續"
    r"|乾淨|透[明光]|節制|飽和|相容|成比例|反應|隨意|靈活|止|退|癒|下|起"
    r"|到(?=[\d一兩二三四五六七八九十半])|已|堪|支|濟|符|變"
    r"|一[定致]|理想)"
    r"|無(?:力|痛|菌|尿|汗|效|望|助|神|創|氧|害|線|礙|故|端|緣無故|月經|症狀|意識(?!喪失|改變|障礙"
    r"|不清)|反應|顯影"
    r"|血管|水|糖|渣|麩質|脈|功能)|未(?:分化|滿|婚|成[年熟]|知|明|遂|足月)|沒力"
)

DOUBT = Topic(
    Sense(
        "doubt",
        english=(
            rf"{_NOT_EXCLUDED}|r/o|rule[- ]out|susp(?:ect\w*|icions?|icious|\.)"
            r"|(?<!not )possibl[ey]|probabl[ey]"
            r"|possibility|probability|(?:un)?likely|(?-i:may)(?! (?:be )?(?:used?|take|taken"
            r"|shower|resume|eat|drink|return|go|walk|increase|add|repeat|be relieved|stop|bear"
            r"|drive|start))|might|maybe|perhaps|questionable|presum\w+"
            r"|favou?r(?:s|ed|ing)?|suggestive|equivocal|uncertain|doubtful|concern(?:ing)? for"
            r"|(?<=[a-z)])\?(?=[,;. ]|$)"
        ),
        chinese=rf"{_CHINESE_NOT_EXCLUDED}|疑似|懷疑|可疑|疑為|疑有|可能|或許|也許|疑",
        english_loose=(
            r"may|impression|consider\w*|suggest\w*|compatible|consistent|could|can|would|should|if"
            r"|seem\w*|appear\w*|thought|believed|risk\w*|concern\w*|potential\w*|tentative\w*|like"
            r"|differential|versus|vs|attributed|impl\w+|indicat\w+|indeterminate|unclear|chance"
            r"|doubt\w*|quer\w+|question\w*|hesita\w+|expect\w*|warn\w*|worr\w+|fear\w*|in case"
            r"|\w*\?|(?-i:DDx)"
        ),
        chinese_loose=(
            r"似|傾向|偏向|考[慮量]|推[測斷定估]|研判|臆[斷測]|恐|應[是為該屬]|大概|較像|提示|暗示"
            r"|[不未][確一]定|未定|不明確|無法確[定認]|待[確查釐觀]|是否|有無|擔心|機[率會]"
            r"|(?<![可予得加])[以來]排除|為了?排除"
            r"|模稜|假[定設]|初步|\?"
        ),
    ),
    english_idioms=r"as \w+ as possible|(?:if|when|whenever) possible|in favou?r of(?= \w+ing)",
    chinese_idioms=(
        r"[盡儘]可能|(?<=排除)[^,;。]{1,12}的可能性?|[遲質猶]疑|疑[問慮惑心]|無疑(?!似)|多疑"
    ),
)

_LIMB_OR_LOBE = r"(?:[UML]L|[UL][QE]|[UL]Ext|CA|V|BBB|IJ|MCA|ICA|SO|HC)"
SIDE = Topic(
    Sense(
        "bilateral",
        english=(
            r"bilateral(?:ly)?|(?<![A-Z]-)bil(?![ :]*\d)|bilat|b/l|(?:left and right"
            r"|right and left)(?! \w+ respectively)"
            r"|both(?= (?:(?!had|ha[sv]e?)\w+ )?(?:sides?|eyes?|ears?|lungs?|kidneys?|arms?|legs?"
            r"|hands?|feet|knees?"
            r"|hips?|limbs?|breasts?|ankles?|shoulders?|thighs?|extremities|wrists?|ovaries)\b)"
            r"|(?-i:OU|BLE|BUE)"
        ),
        chinese=r"[雙兩]側|[雙兩]邊|左右[兩雙][側邊]?|左側?[、及和與]右側?|右側?[、及和與]左側?",
        english_loose=r"both|each|either|two|bi\w+|double|all|\w+s|feet|(?-i:AU|BSO)",
        chinese_loose=r"[雙兩]|左右|二側|四肢",
    ),
    Sense(
        "left",
        english=(
            rf"left|lt|l't|(?-i:OS(?! (?:of|was|rate))|L{_LIMB_OR_LOBE}"
            rf"|(?<![/\d])(?<!\d )L(?= [a-z]{{3,}}))"
        ),
        chinese=r"左側?",
        english_loose=r"(?-i:L[A-Z]{1,4}|L|OS|AS)|levo\w+|sinist\w+",
    ),
    Sense(
        "right",
        english=(
            r"right|rt(?<!(?-i:RT))(?!-?PA)|r't|(?-i:OD(?=.*(?:OS|eye|gtt))|R(?:[UML]L|[UL][QE]|CA"
            r"|V|BBB|IJ|MCA|ICA|SO))"
        ),
        chinese=r"右側?",
        english_loose=r"(?-i:R[A-Z]{1,4}|R|OD|AD)|dextr\w+",
    ),
    english_idioms=(
        r"(?:(?<=was )|(?<=were ))left(?= in )|the right (?:time|way|dose)|left(?=\.| (?:it|him"
        r"|them)\b)(?<!the left)(?<!on left)|right (?:away|now|after|before|then)|all right"
        r"|(?:the )?right to|\d ?L"
        r"|left(?= (?:in (?:place|situ)|open|untreated|alone|behind|against|home|for|with"
        r"|the|our|his|her|at|on|to|after|without|as|\w+ \w+ ago)\b)"
        r"|(?:he|she|they|patient|was|were|been|be|who) left(?![- ](?:sided|handed"
        r"|(?!and )\w+ \w+))"
    ),
    chinese_idioms=r"左右(?![兩雙側邊手腳眼耳肺腎])|左旋|右旋",
)


def find_cues(text: str, language: Language) -> list[Cue]:
    """Firm cues, in order. The values are negation, doubt, left, right and bilateral.

    A word such as 無力 (weakness) or 不適 (discomfort) is no negation.
    """
    text = fold(text)
    cues = [cue for topic in (NEGATION, DOUBT, SIDE) for cue in topic.firm(text, language)]
    return sorted(
        (cue for cue in cues if not is_negative_word(text, cue)), key=lambda cue: cue.span
    )


def cue_values(text: str, language: Language) -> list[Hashable]:
    return [cue.value for cue in find_cues(text, language)]


def is_negative_word(text: str, cue: Cue) -> bool:
    return _NEGATIVE_WORD.match(text, cue.start) is not None
