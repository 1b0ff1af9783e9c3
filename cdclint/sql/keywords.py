"""The words that a name must be quoted to be."""

_RESERVED_IN_BOTH = (
    "all and as asc both case check collate column constraint create cross current_date"
    " current_time current_timestamp current_user default desc distinct else false fetch for"
    " foreign from grant group having in inner into is join leading left like limit natural not"
    " null on or order outer primary references right select table then to trailing true union"
    " unique using when where window with"
)
RESERVED = {
    "postgres": frozenset(
        f"{_RESERVED_IN_BOTH} any array authorization binary cast collation current_role"
        " current_schema do end except freeze full offset only overlaps placing returning"
        " session_user similar some user verbose".split()
    ),
    "mysql": frozenset(
        f"{_RESERVED_IN_BOTH} add before call change condition database delete describe empty exit"
        " force function generated groups ignore index insert interval key keys lag lead lines"
        " load lock long match option out partition precision range rank read release repeat"
        " replace return row rows schema separator set show signal sql ssl system trigger update"
        " usage values virtual write".split()
    ),
}
"""The reserved words that a column is at all likely to be called."""
_RESERVED_ELSEWHERE = (
    "analyse analyze assert_rows_modified asymmetric at between by concurrently connect connection"
    " contains cube current current_catalog deferrable define enum escape exclude exists extract"
    " final following format global graph_table grouping gscluster hash if ilike increment inf"
    " infinity initially intersect isnull issue lateral localtime localtimestamp lookup"
    " match_recognize merge minus nan new no notnull nulls of organization over preceding prewhere"
    " projection proto qualify recursive regexp respect revoke rlike rollup sample settings start"
    " struct symmetric system_user tablesample top treat try_cast unbounded unnest variadic view"
    " whenever within xor alter database delete describe drop groups ignore index insert interval"
    " partition range row rows schema set trigger update values connect_by_root current_datetime"
    " glob partitioned_by rollback uncache undrop"
)
NEEDS_QUOTES = frozenset(_RESERVED_ELSEWHERE.split()) | RESERVED["postgres"]
"""Those of any warehouse that DDL is written for. A needless quote does no harm."""
