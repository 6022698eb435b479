"""What counts as a whole `phrase`: the periods above with their prepositions, and what is about time but unreadable."""

from sponda.understand.periods.grammar.rules import constant, same
from sponda.understand.periods.when import UNREAD

same("phrase", "date|range|moment|dated_part|time", "AT? time_point STOP", "marked_day STOP")
same("phrase", "IN|OF|AT part", "part STOP")
same("phrase", "IN|OF|ON|FOR|FROM phrase", cost=3)

# These count only beside another phrase: "10 and 11 February", "this week and the one before".
same("linked", "day|part|month|year|weekday")

constant("shift", True, "LAST|LATEST|NEXT|PREVIOUS|FOLLOWING")
constant("counted", True, "duration|one_unit|UNITS|date|weekday|month")

# Where the words beside a period move it or cut it, reading the period alone would give the wrong dates.
constant(
    "phrase",
    UNREAD,
    "THE? shift DASH? shift shift? counted",
    "THE? counted LAST_AFTER|NEXT_AFTER|PREVIOUS LAST_AFTER|NEXT_AFTER|PREVIOUS",
    "duration AGO AGO",
    "THE? FURTHER counted",
    "THE? shift|THIS count? QUALIFIER UNIT|UNITS",
    "count QUALIFIER UNIT|UNITS AGO",
    "THE? PORTION THE? phrase PAUSE",
    "phrase PLUS_OR_MINUS|DASH duration STOP",
    "ONE WEEK_LABEL ON weekday",
    "WEEKDAY WEEK_LABEL PAUSE",
    "phrase NUMBER HOUR_LETTER NUMBER",
    "phrase DASH|UP_TO phrase",
    "phrase DASH|UP_TO THE? NUMBER OF? MONTH",
    "FROM bound TO PAUSE",
    "FROM bound TO DAY_ARTICLE? NUMBER PAUSE",
    cost=50,
)

constant(
    "phrase",
    UNREAD,
    "THE|THIS|LAST|LATEST|NEXT? VAGUE LAST_AFTER|NEXT_AFTER|year?",
    "opening|closing|DOUBTFUL_YEAR",
    "open_time STOP",
    "LAST|LATEST|NEXT SOME? UNITS",
    "THE? UNITS LAST_AFTER|NEXT_AFTER|AGO",
    "SOME? UNIT|UNITS AGO",
    "SINCE|AHEAD|IN SOME UNIT|UNITS",
    "SINCE duration",
    "IN THE plural_duration",
    "THIS|THAT UNITS",
    "EDGE OF|IN|DASH? THE? phrase",
    "phrase EDGE_AFTER",
    "MODIFIER|BEFORE|AFTER|UNTIL|WITHIN IN|OF|ON? phrase",
    "phrase COMMA? MODIFIER_AFTER",
    "phrase COMMA? MODIFIER|BEFORE|AFTER|UNTIL AT? clock",
    "phrase COMMA? MODIFIER|BEFORE|AFTER|UNTIL|AT|FROM AT? bare_clock STOP",
    "MODIFIER AT? clock STOP",
    "phrase COMMA? MODIFIER IN|OF|AT? part",
    "phrase UNTIL",
    "count UP_TO|DASH|OR duration AGO",
    "duration|one_unit BEFORE|AFTER phrase",
    "nth|FIRST|LATEST UNIT|UNITS|WEEKEND OF phrase",
    "FIRST UNITS OF phrase",
    "weekday BEFORE_LAST|AFTER_NEXT|EARLIER|LATER STOP",
    "PART EARLIER|LATER|PREVIOUS|FOLLOWING STOP",
    "count WEEKDAY|WEEKEND AGO",
    "LAST|LATEST|NEXT count WEEKDAY|WEEKEND|PART",
    "LAST|LATEST|NEXT count OR|DASH|UP_TO duration",
    "LAST|LATEST|NEXT count VAGUE",
    "BEYOND duration AGO",
    "duration MODIFIER_AFTER AGO",
    "FROM marked_day TO DAY_ARTICLE NUMBER",
    "phrase BUT ON? phrase",
    "THAT UNIT OF phrase",
    "MONTH OF? NUMBER PAUSE",
    "THIS|date AM|PM STOP",
    "clock|bare_time MODIFIER_AFTER",
    "DEADLINE IN|OF|ON? phrase",
    cost=50,
)
