"""The columns of each kind of file that users write."""

from collections.abc import Callable

from pele_pipeline.names import spelling_key
from pele_pipeline.userfiles import cells
from pele_pipeline.userfiles.reader import Field, Layout


def _one_of(**meanings: str) -> Callable[[str], str]:
    """A reader for a word from a short list: each keyword's value holds its other spellings."""
    words = {
        spelling_key(word): meaning
        for meaning, others in meanings.items()
        for word in (meaning, *others.split())
    }

    def read(text: str) -> str:
        if spelling_key(text) not in words:
            raise ValueError(f"is not one of {', '.join(meanings)}")
        return words[spelling_key(text)]

    return read


_TEAMS = {
    "home_team": Field(required=True, other_names=("home", "team1")),
    "away_team": Field(required=True, other_names=("away", "team2")),
}
_DATE = {"date": Field(cells.one_date, required=True, other_names=("match_date",))}
_SETTING = {
    "tournament": Field(other_names=("competition",)),
    "city": Field(other_names=("venue",)),
    "country": Field(),
    "neutral": Field(cells.flag),
}
_TEAM = {"team": Field(required=True)}
_PLAYER = {"player": Field(required=True, other_names=("name",))}


def _score(*, required: bool) -> Layout:
    return {
        "home_score": Field(cells.whole, required, ("home_goals",)),
        "away_score": Field(cells.whole, required, ("away_goals",)),
        "shootout_winner": Field(),
    }


FIXTURES: Layout = {
    **_TEAMS,
    "date": _DATE["date"]._replace(required=False),
    **_SETTING,
    "knockout": Field(cells.flag),
}
DATED_FIXTURES: Layout = {**FIXTURES, **_DATE}
ODDS: Layout = {
    **DATED_FIXTURES,
    "odds_home": Field(other_names=("home_odds",)),
    "odds_draw": Field(other_names=("draw_odds",)),
    "odds_away": Field(other_names=("away_odds",)),
    "p_home": Field(cells.probability),
    "p_draw": Field(cells.probability),
    "p_away": Field(cells.probability),
}
CORRECTIONS: Layout = {
    "action": Field(_one_of(change="", add="", drop="delete remove"), required=True),
    **_DATE,
    **_TEAMS,
    **_score(required=False),
    **_SETTING,
    "new_date": Field(cells.one_date),
    "reason": Field(required=True),
}
ALIASES: Layout = {"alias": Field(required=True), **_TEAM, "reason": Field()}
SQUADS: Layout = {
    **_TEAM,
    **_PLAYER,
    "position": Field(
        _one_of(
            goalkeeper="GK G keeper", defence="DF D defender defense",
            midfield="MF M midfielder", attack="FW F forward attacker striker",
        ),
        other_names=("pos",),
    ),
    "birth_date": Field(cells.one_date, other_names=("date_of_birth",)),
    "player_id": Field(cells.amount, other_names=("tm_player_id",)),
    "value_eur": Field(cells.amount, other_names=("tm_value_eur", "value")),
}  # fmt: skip
ABSENCES: Layout = {
    **_TEAM,
    **_PLAYER,
    "match": Field(other_names=("match_no", "stage")),
    "probability": Field(cells.probability, other_names=("p", "chance")),
}
BOOKINGS: Layout = {
    **_TEAM,
    "opponent": Field(required=True),
    "player": Field(required=True, other_names=("person", "name")),
    "card": Field(_one_of(yellow="", second_yellow="", red="direct_red"), required=True),
    "match": Field(cells.amount, other_names=("match_no",)),
    "stage": Field(),
}
WHAT_IF: Layout = {**_TEAMS, **_score(required=True), "match": Field(cells.amount)}
