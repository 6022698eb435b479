# hassil templates for periods, written from the odd rows of benchmarks/periods/tuning.jsonl and its first four.
# Under `numbered`, a list starts with the value of its first entry.
shared:
  lists:
    before: {wildcard: true}
    after: {wildcard: true}
    count: {range: {from: 1, to: 365}}
    day: {range: {from: 1, to: 31}}
    month_number: {range: {from: 1, to: 12, words: false}}
    year: {range: {from: 2000, to: 2040, words: false}}
    hour: {range: {from: 0, to: 24}}
    minute: {range: {from: 0, to: 59, words: false}}
  expansion_rules:
    digits: "({day}(/|.|-){month_number:month}(/|.|-){year}|{day}/{month_number:month}|{year}-{month_number:month}-{day})"
    length: "({count}[ ]{unit}|{some:count} {unit})"
    dayish: "({offset}|<date>|<named_day>)"
    when: "(<dayish>[ <part>]|<part> <dayish>|<today_part>|<calendar>|<ago>|{night})"
    moment: "(<when>|<clock>|(<dayish>|<today_part>) <at_clock>|<clock> <on_day>|<bare_day>|{now})"
en:
  numbered:
    offset: [-2, "[the ]day before yesterday", "yesterday['s]", "today['s]", "tomorrow", "[the ]day after tomorrow"]
    weekday: [0, "mon[day]", "tue[s[day]]", "wed[nesday]", "thu[r[s[day]]]", "fri[day]", "sat[urday]", "sun[day]"]
    month: [1, "jan[uary]", "feb[ruary]", "mar[ch]", "apr[il]", "may", "jun[e]", "jul[y]", "aug[ust]", "sep[t[ember]]", "oct[ober]", "nov[ember]", "dec[ember]"]
    side: [-1, "(last|previous|prior)", "(this|current)", "(next|coming)"]
    part: [0, "morning", "afternoon", "evening", "night"]
    quarter: [1, "(q1|first quarter)", "(q2|second quarter)", "(q3|third quarter)", "(q4|fourth quarter)"]
    some: [1, "(a|an)", "[a ]couple[ of]"]
    meridiem: [0, "(am|a.m.|in the morning)", "(pm|p.m.|in the afternoon|in the evening)"]
    nth: [1, "first", "second", "third"]
  named:
    unit: {minute: "(min[s]|minute[s])", hour: "(h|hr[s]|hour[s])", day: "(d|day[s])", week: "(wk[s]|week[s])", month: "month[s]", quarter: "quarter[s]", year: "(yr[s]|year[s])"}
    noon: {12: "(noon|midday)", 0: "midnight"}
    night: {-1: "(last night|overnight)", 0: "tonight"}
    now: {1: "(now|date)"}
    weekend: {1: "weekend"}
    to: {1: "(to|till|until|through|thru|-)"}
    and: {1: "and"}
  expansion_rules:
    ordinal: "({day}[st|nd|rd|th]|{nth:day})"
    bare_day: "(the <ordinal>[ of [the|this] month]|{day}(st|nd|rd|th))"
    date: "(<digits>|[{weekday} ]{month} [the ]<ordinal>[ {year}]|[{weekday} ][the ]<ordinal> [of ]{month}[ {year}])"
    named_day: "([{side} ]{weekday}|{weekday} [of ]{side} {unit}|{side} {unit} [on ]{weekday})"
    part: "[in the ]{part}"
    today_part: "this {part}"
    calendar: "([the ]{side} {unit}|[{side} |the ]{weekend}|[{side} ]{month}|{month} [of ]({year}|{side} year)|{year}|{quarter}[ [of ]({year}|{side} year)])"
    ago: "<length> (ago|back)"
    clock: "({hour}[(:|.){minute}][[ ]{meridiem}| o'clock]|{noon:hour})"
    at_clock: "[at ]<clock>"
    on_day: "[on ](<dayish>|<today_part>)"
    hours: "([from ]<clock>[ ]{to}[ ]<clock>|between <clock> {and:to} <clock>)"
  intents:
    when: ["<when>", "on <bare_day>", "the {day}(st|nd|rd|th)", "<dayish> at <clock>"]
    range: ["[from ]<moment>[ ]{to}[ ]<moment>", "between <moment> {and:to} <moment>", "<on_day> <hours>", "<hours> <on_day>", "[from ]{day}[ ]{to}[ ]<date>", "[from ]<date>[ ]{to}[ ]{day}"]
    since: ["since <moment>", "from <moment> (on|onward[s])", "since the (start|beginning) of (<calendar>|the {unit})", "{unit} to date"]
    until: ["by <moment>", "by [the ]end of [the |this ]{unit}"]
    back: ["(last|past|previous) <length>", "(past|in the last|over the last) {unit}"]
    ahead: ["(next|coming|within) <length>"]
    first: ["first (<length>|{unit}) of <calendar>"]
    last: ["last (<length>|{unit}) of <calendar>"]
    vague: ["([a ]few|some|several) {unit} ago", "(early|late|mid|around|towards)[ |-]<when>", "(recently|lately|a while ago|the other day)"]
    pair: ["{month} <ordinal> {and:to} [the ]<ordinal>", "the <ordinal> {and:to} [the ]<date>"]
    none: ["see you <when>", "good {part}", "may (i|we|be|have)"]
it:
  numbered:
    offset: [-2, "([l'|l ]altro[ ]ieri|ieri l'altro)", "ieri", "oggi", "domani", "dopodomani"]
    weekday: [0, "lun[edì|edi]", "mart(edì|edi)", "mer[coledì|coledi]", "gio[vedì|vedi]", "ven[erdì|erdi]", "sab[ato]", "dom[enica]"]
    month: [1, "gen[naio]", "feb[braio]", "mar[zo]", "apr[ile]", "mag[gio]", "giu[gno]", "lug[lio]", "ago[sto]", "sett[embre]", "ott[obre]", "nov[embre]", "dic[embre]"]
    side: [-1, "(scors|passat)(o|a)", "(quest(o|a|')|corrente|in corso)", "prossim(o|a)"]
    part: [0, "mattin(a|o|ata)", "pomeriggio", "ser(a|ata)", "notte"]
    this_part: [0, "(stamattina|stamani|stamane)", "questo pomeriggio", "stasera"]
    quarter: [1, "(q1|primo trimestre)", "(q2|secondo trimestre)", "(q3|terzo trimestre)", "(q4|quarto trimestre)"]
    some: [1, "(un|una|un')", "un paio (di|d')"]
    meridiem: [0, "(di mattina|del mattino)", "(del pomeriggio|di sera)"]
    nth: [1, "primo"]
  named:
    unit: {minute: "min[uto|uti]", hour: "(h|ora|ore)", day: "(gg|giorn(o|i))", week: "(sett[.]|settiman(a|e))", month: "mes(e|i)", quarter: "trimestr(e|i)", year: "ann(o|i)"}
    noon: {12: "mezzogiorno", 0: "mezzanotte"}
    night: {-1: "([la ]notte scorsa|[la ]scorsa notte|stanotte|questa notte)"}
    now: {1: "(adesso|ora)"}
    weekend: {1: "(weekend|week-end|fine settimana)"}
    to: {1: "([fino ](a|ad|al|alla|alle|all')|-)"}
    and: {1: "e[ il| le| l']"}
  expansion_rules:
    of: "(di |del |della |dell'|dello )"
    from: "(da |dal |dalla |dalle |dall'|dallo )"
    between: "(tra|fra) [il |le |l']"
    ordinal: "({day}[°]|{nth:day})"
    bare_day: "<ordinal> del mese"
    date: "(<digits>|[{weekday} ]<ordinal> [di ]{month}[ {year}])"
    named_day: "({weekday}[ {side}]|{side} {weekday}|{weekday} <of>({unit} {side}|{side} {unit}))"
    part: "[di |la |il |in |nel ]{part}"
    today_part: "({this_part:part}|questa {part})"
    calendar: "({side}[ ]{unit}|{unit} {side}|[{side} ]{weekend}[ {side}]|[mese di ]{month}[ {side}| [del ]{year}| [<of>]anno {side}]|{year}|{quarter}[ [del ]{year}| <of>anno {side}])"
    ago: "({count}[ ]{unit}|{some:count}[ ]{unit}) fa"
    clock: "([ore ]{hour}[(:|.){minute}][ {meridiem}]|{noon:hour})"
    at_clock: "[alle |a |ore ]<clock>"
    on_day: "[<of>|il ](<dayish>|<today_part>)"
    hours: "([<from>]<clock>[ ]{to}[ ]<clock>|<between><clock> {and:to}[ ]<clock>)"
  intents:
    when: ["[l'|dell'|nell']<when>", "il <bare_day>", "<dayish> alle <clock>"]
    range: ["<from><moment>[ ]{to}[ ]<moment>", "<between><moment> {and:to}[ ]<moment>", "<on_day> <hours>", "<hours> <on_day>", "(dal |dall'|<between>)<ordinal> ({to}|{and:to})[ ]<date>"]
    since: ["<from><moment>[ in poi]", "<from>inizio [<of>]({unit}|<calendar>)"]
    until: ["entro [il |le ]<moment>", "entro [la ]fine [<of>]{unit}"]
    back: ["ultim(i|e) <length>", "[l'|nell'|dell']ultim(o |a |'){unit}", "da <length>[ a questa parte]"]
    ahead: ["(prossim(i|e)|entro) <length>"]
    first: ["prim(i|e|o|a) (<length>|{unit}) <of><calendar>"]
    last: ["ultim(i|e|o|a) (<length>|{unit}) <of><calendar>"]
    vague: ["(qualche|alcuni|pochi) {unit} fa", "(verso|intorno a) [fine |inizio |metà ]<when>", "(ultimamente|di recente|tempo fa|l'altro giorno)"]
    pair: ["il {day} {and:to}[ ]<date>"]
    none: ["turno di {part}", "a domani", "buona {part}"]
