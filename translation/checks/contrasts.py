from translation.checks.senses import Sense, Topic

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
