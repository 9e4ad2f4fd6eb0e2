"""Why a team is rated as it is."""

from pele_pipeline.api.answer import Answer, Folder, opened
from pele_pipeline.errors import PeleError
from pele_pipeline.forecast import catalogue

RECENT_YEARS = 4  # older results have mostly been written over
_SECTIONS = {
    "summary": """
        SELECT team, rank, rating, sd, tilt, home_edge, home_level + home_edge AS home_advantage
        FROM ratings,
            (SELECT arg_max(home_level, date) AS home_level FROM league_levels WHERE model = $1)
        WHERE model = $1 AND team = $2""",
    "parts": "SELECT part, points FROM rating_parts WHERE model = $1 AND team = $2",
    "roster": """
        SELECT slot, player, position, date_sub('year', birth_date, as_of) AS age,
            value_eur::BIGINT AS value_eur, credit
        FROM rosters, run_day WHERE team = $2 AND $1 IS NOT NULL ORDER BY slot""",
    "matches": f"""
        SELECT date, home_team, home_score || '-' || away_score AS score, away_team, tournament,
            if(home_team = $2, home_change, away_change) AS change
        FROM eligible_matches JOIN match_ratings USING (match_id), run_day
        WHERE model = $1 AND $2 IN (home_team, away_team)
            AND date > as_of - INTERVAL {RECENT_YEARS} YEAR
        ORDER BY abs(change) DESC LIMIT 10""",
}


def explain(team: str, model: str, lake: Folder) -> dict[str, Answer]:
    """A team's summary, its rating's parts, its roster, and the matches that moved it most."""
    with opened(lake) as source:
        model = catalogue.require_model(source.tables, model)
        name = catalogue.team_names(source.tables).current(team)
        note = "The roster and the matches need a lake." if source.shipped else ""
        sections = {
            section: source.answer(source.tables.columns(query, model, name), note)
            for section, query in _SECTIONS.items()
        }
    if not sections["summary"].columns["team"]:
        raise PeleError(
            f"{name} is not rated on {source.as_of}. See `pele ratings --date` for its time."
        )
    return sections
