"""A title such as "Diarrhea", whose medicines may be for every day or only for that occasion."""

import re

from summaries.characters import narrow
from summaries.markers import split_marker
from summaries.medicines import has_dose

_OCCASION = re.compile(
    r"(?i)\b(?:pain\w*|\w*aches?|migraines?|cramp\w*|spasms?|colic|sore\w*|discomfort|angina|"
    r"fevers?|febrile|pyrexia|temperature|chills|diarrho?ea|(?:loose|hard|watery) stools?|"
    r"constipat\w+|nause\w+|vomit\w*|emesis|n/v|heartburn|indigestion|dyspepsia|bloat\w+|gas|"
    r"flatulence|fullness|distension|upset|hiccups?|cough\w*|sputum|phlegm|wheez\w+|dyspno?ea|sob|"
    r"breathless\w*|short\w* of breath|tightness|congestion|(?:runny|stuffy) nose|rhinorrhea|"
    r"sneez\w+|colds?|itch\w*|pruritus|rash\w*|hives|urticaria|allergic reactions?|anaphylaxis|"
    r"dizz\w+|vertigo|insomnia|sleep\w*|anxiety|anxious|panic|agitat\w+|restless\w*|"
    r"palpitations?|swelling|o?edema|bleeding|dry (?:eyes?|mouth|skin)|hypoglyca?emia|"
    r"low (?:blood )?sugar|seizures?|convulsions?|attacks?|flare\w*|episodes?|exacerbations?|"
    r"emergenc\w+|sick\w*|travel\w*|symptom\w*)\b|"
    r"痛|發燒|退燒|發熱|瀉|拉肚子|便秘|噁心|吐|脹氣|腹脹|咳|痰|喘|胸悶|鼻塞|鼻水|癢|疹|暈|失眠|睡不著|"
    r"焦慮|躁動|心悸|水腫|出血|低血糖|抽[搐筋]|發作|緊急|不適|症狀"
).search
# A sentence of its own, a product's name, or a title of medicines for every day.
_SAYS_MORE = re.compile(
    r"(?i)\b(?:no|not|is|are|was|were|has|had|call|return|come|watch|report|avoid|hold|stop|may|"
    r"regular\w*|scheduled|daily|every|routine|maintenance|prevent\w*|prophyla\w+)\b|"
    r"\b(?:syrup|mixture|tab|tablet|capsule|cream|patch)\b|[錠液膏散]|膠囊|糖漿|"
    r"[請勿無]|預防|每[日天]|規則|固定|回診|痛風(?!發作)"
).search
_LONGEST = 7  # Words


def occasion_in(title: str) -> str:
    """The title without its marks, if it only names a symptom or an occasion."""
    words = split_marker(narrow(title))[1].strip(" :.|-=*()[]【】")
    is_short = len(words.split()) <= _LONGEST and len(words) < 60
    is_named = is_short and _OCCASION(words) and not (_SAYS_MORE(words) or has_dose(words))
    return words if is_named else ""
