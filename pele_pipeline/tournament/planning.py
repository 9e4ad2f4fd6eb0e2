"""Builds the simulator's arrays from a schedule and a model's ratings."""

from datetime import date

import numpy as np

from pele_pipeline.errors import PeleError
from pele_pipeline.forecast.fixtures import FixtureResolver, is_home
from pele_pipeline.forecast.forecaster import Forecaster, day_number
from pele_pipeline.model import formulas
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import INDEX, Array, Records, blank
from pele_pipeline.prepare import competitions, context
from pele_pipeline.prepare.venues import Place, home_of
from pele_pipeline.tournament import plan
from pele_pipeline.tournament.definition import CRITERIA, Adjustments, Venue, slot
from pele_pipeline.tournament.plan import UNKNOWN, Plan, Rules
from pele_pipeline.tournament.schedule import Game, Schedule

GROUP_MULTIPLIER, KNOCKOUT_MULTIPLIER = 0.9, 1.1
HOT_K_RATIO = 1.1  # teams are a little streaky within a tournament
_FIRST_SIDES_GROUND = ""  # the site of a home-and-away match with no venue


def hot_params(params: Params, adjustments: Adjustments) -> Params:
    """The parameters for learning inside a run."""
    return params._replace(
        k_factor=params.k_factor * HOT_K_RATIO * adjustments.hot_ratings,
        tilt_rate=params.tilt_rate * adjustments.hot_tilt,
        tilt_fade=params.tilt_fade * adjustments.hot_tilt,
    )


def build(schedule: Schedule, forecaster: Forecaster, resolver: FixtureResolver, day: date) -> Plan:
    """The plan with nothing played yet, from the ratings at the end of `day`."""
    teams, days = len(schedule.teams), np.full(len(schedule.teams), day_number(day))
    states = forecaster.states(np.array(schedule.eras), days)
    (level,), (baseline,) = forecaster.levels(days[:1])

    entrants = blank(plan.ENTRANT, teams)
    entrants.rating, entrants.sd = states.rating, states.sd
    entrants.tilt, entrants.first_opponent, entrants.rank = states.tilt, UNKNOWN, teams
    entrants.group[: len(schedule.group_of)] = schedule.group_of
    for place, name in enumerate(schedule.definition.ranking):
        entrants.rank[schedule.index(name, "ranking")] = place

    sites = list(dict.fromkeys(_site(schedule, game) for game in schedule.games))
    fixtures = _fixtures(schedule, sites, forecaster.params, baseline)
    edges, hosts = zip(
        *(
            _venue_edges(schedule, site, resolver, forecaster.params, states, level)
            for site in sites
        ),
        strict=True,
    )
    known = blank(plan.KNOWN, (teams, teams))
    known.goals = UNKNOWN
    cases = (len(fixtures), teams, 0)
    rules = _rules(schedule, fixtures)
    return Plan(
        fixtures,
        _waves(schedule, fixtures),
        entrants,
        rules,
        np.array(edges, np.float32),
        np.array(hosts),
        known,
        np.ones(cases),
        np.zeros(cases),
    )


def _waves(schedule: Schedule, fixtures: Records) -> Array:
    """A wave ends with its round or a group, before a last matchday, or when a team plays again."""
    starts, busy, phase = list[int](), set[int](), object()
    for m, game in enumerate(schedule.games):
        previous, phase = phase, (game.round and game.round.name, fixtures.last_round[m])
        sides = {game.home, game.away} - {UNKNOWN}
        if phase != previous or sides & busy or fixtures.ends_group[m - 1]:
            starts.append(m)
            busy.clear()
        busy |= sides
    return np.array([*starts, len(fixtures)], INDEX)


def _site(schedule: Schedule, game: Game) -> str | None:
    at_own_ground = schedule.definition.home_and_away and game.round is None
    return game.match.venue or (_FIRST_SIDES_GROUND if at_own_ground else None)


def _place(key: str, venue: Venue, resolver: FixtureResolver) -> Place:
    try:
        placed = venue.latitude is not None and venue.longitude is not None
        found = resolver.place(None if placed else venue.city, venue.country)
    except PeleError as error:
        raise PeleError(
            f"venues.{key}: {error} Or give its latitude, longitude and altitude_m."
        ) from error
    if placed and venue.altitude_m is None:
        raise PeleError(f"venues.{key}: give altitude_m along with latitude and longitude.")
    assert found is not None  # a known country always has a usual ground
    return found._replace(**venue.model_dump(exclude_none=True, exclude={"country"}))


def _venue_edges(
    schedule: Schedule,
    site: str | None,
    resolver: FixtureResolver,
    params: Params,
    states: Records,
    level: float,
) -> tuple[Array, Array]:
    """For every pair at one site: the first side's edge in points, and who is the host."""
    definition, teams = schedule.definition, len(schedule.teams)
    first, second = np.divmod(np.arange(teams**2), teams)
    hosts = [schedule.name(name, "hosts") for name in definition.hosts]
    venue: object
    if site == _FIRST_SIDES_GROUND:
        venue = np.array([context.position(home_of(team)) for team in schedule.teams])[first]
        host = np.ones(teams**2, int)
    else:
        lone_host = home_of(hosts[0]) if len(hosts) == 1 else None
        place = _place(site, definition.venues[site], resolver) if site else lone_host
        at_home = np.array(
            [is_home(team, place) if place else team in hosts for team in schedule.teams], int
        )
        venue, host = context.position(place), at_home[first] - at_home[second]

    eras = np.array(schedule.eras)
    setting = context.context(eras[first], eras[second], np.array(venue), host, (0, 0, 1))
    edge = (
        formulas.home_advantage(setting, level, states.home_edge[first], states.home_edge[second])
        + definition.adjustments.travel * formulas.travel_edge(setting, params)
        + definition.adjustments.altitude * formulas.altitude_edge(setting, params)
    )
    return edge.reshape(teams, teams), host.reshape(teams, teams).astype(np.int8)


def _fixtures(
    schedule: Schedule, sites: list[str | None], params: Params, baseline: float
) -> Records:
    definition, games = schedule.definition, schedule.games
    fixtures = blank(plan.FIXTURE, len(games))
    fixtures.site = [sites.index(_site(schedule, game)) for game in games]
    fixtures.group = [game.group for game in games]
    for name in ("home_goals", "away_goals", "home_conduct", "away_conduct", "stage"):
        fixtures[name] = UNKNOWN
    stages = [stage.name for stage in definition.rounds if not stage.consolation]
    for fixture, game in zip(fixtures, games, strict=True):
        if not (stage := game.round):
            fixture.home_ref, fixture.away_ref = game.home, game.away
        else:
            fixture.home_kind, fixture.home_ref = _source(
                schedule, game.match.home, game.match.away
            )
            fixture.away_kind, fixture.away_ref = _source(
                schedule, game.match.away, game.match.home
            )
            fixture.stage = UNKNOWN if stage.consolation else stages.index(stage.name)
            fixture.extra_time = (
                definition.extra_time if stage.extra_time is None else stage.extra_time
            )
    for group, teams in enumerate(definition.groups.values()):
        rows = np.flatnonzero(fixtures.group == group)
        fixtures.last_round[rows[-(len(teams) // 2) :]], fixtures.ends_group[rows[-1]] = True, True

    try:
        tier = competitions.require_tier(definition.competition)
    except PeleError as error:
        raise PeleError(f"competition: {error}") from error
    occasions = [context.occasion(tier, bool(extra_time)) for extra_time in fixtures.extra_time]
    nobody = np.zeros(len(games), int)
    setting = context.context(nobody, nobody, context.NOWHERE, 0, occasions)
    setting.goal_baseline = baseline
    fixtures.importance = setting.stakes
    fixtures.weak_importance = setting.stakes * tier.weak_importance / tier.importance
    fixtures.multiplier = formulas.strength_weight(setting, params)
    if definition.adjustments.stage_multipliers:
        fixtures.multiplier *= np.where(
            fixtures.group == UNKNOWN, KNOCKOUT_MULTIPLIER, GROUP_MULTIPLIER
        )
    fixtures.neutral_tempo = formulas.tempo(0, setting, params)
    setting.host = 1
    fixtures.hosted_tempo = formulas.tempo(0, setting, params)
    return fixtures


def _source(schedule: Schedule, side: str, opponent: str) -> tuple[int, int]:
    definition, source = schedule.definition, slot(side)
    if source.kind == "team":
        return plan.TEAM, schedule.index(side, "rounds")
    if source.kind == "place":
        return plan.PLACE, schedule.group_of.index(
            list(definition.groups).index(source.name)
        ) + source.number - 1
    if source.kind == "third" and definition.best_thirds:
        return plan.THIRD, definition.best_thirds.opponents.index(opponent)
    match = [game.number for game in schedule.games].index(source.number)
    return plan.WINNER if source.kind == "winner" else plan.LOSER, match


def _listed(masks: list[Array]) -> Array:
    """The matches that each mask picks, a row each, padded with UNKNOWN."""
    rows = np.full((len(masks), max(map(np.sum, masks), default=0)), UNKNOWN)
    for row, mask in zip(rows, masks, strict=True):
        row[: mask.sum()] = np.flatnonzero(mask)
    return rows


def _rules(schedule: Schedule, fixtures: Records) -> Rules:
    definition, thirds = schedule.definition, schedule.definition.best_thirds
    letters = list(definition.groups)
    in_group = [fixtures.group == group for group in range(len(letters))]
    sides = np.array([(game.home, game.away) for game in schedule.games])
    third_table = np.zeros((1 << len(letters), len(thirds.opponents)) if thirds else (0, 0), int)
    for row in thirds.table if thirds else []:
        groups = [letters.index(letter) for letter in row]
        third_table[sum(1 << group for group in groups)] = groups
    conduct = definition.conduct
    return Rules(
        group_start=np.cumsum([0, *map(len, definition.groups.values())]),
        group_matches=_listed(in_group),
        last_matches=_listed([mask & (fixtures.last_round > 0) for mask in in_group]),
        team_matches=_listed([(sides == team).any(axis=1) for team in range(len(schedule.teams))]),
        through=np.array([schedule.places_through(letter) for letter in letters], int),
        tiebreak=np.array([CRITERIA.index(name) for name in definition.tiebreak], int),
        third_order=np.array(
            [CRITERIA.index(name) for name in (thirds.order if thirds else [])], int
        ),
        third_table=third_table,
        safe_points=thirds.safe_points if thirds else 0,
        conduct_points=np.array([conduct.yellow, conduct.second_yellow, conduct.red]),
        incentives=definition.adjustments.incentives,
    )
