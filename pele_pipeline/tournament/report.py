"""A simulation's counts as tables of chances."""

from typing import Any, NamedTuple

import numpy as np

from pele_pipeline.lake.reader import Columns
from pele_pipeline.model.records import Array
from pele_pipeline.tournament.plan import Counts
from pele_pipeline.tournament.schedule import Schedule


class Report(NamedTuple):
    """What some runs of a tournament came to."""

    name: str
    schedule: Schedule
    counts: Counts
    runs: int

    def _table(self, names: str, rows: list[tuple[Any, ...]]) -> Columns:
        columns = {name: [row[i] for row in rows] for i, name in enumerate(names.split())}
        if "p" in columns:
            p = np.array(columns["p"])
            columns["se"] = np.sqrt(p * (1 - p) / self.runs).tolist()
        return {"tournament": [self.name] * len(rows), **columns}

    def stages(self) -> Columns:
        """Each team's chance of reaching each stage. A lone group's winner is champion."""
        rounds = self.schedule.definition.rounds
        one_winner = rounds or len(self.schedule.definition.groups) == 1
        names = [stage.name for stage in rounds if not stage.consolation]
        names.append("champion" if one_winner else "group_winner")
        chances: Array = (self.counts.stages if rounds else self.counts.places[:, :1]) / self.runs
        rows = [
            (self.schedule.teams[team], stage, float(chances[team, column]))
            for team in np.lexsort(-chances.T)
            for column, stage in enumerate(names)
        ]
        return self._table("team stage p", rows)

    def groups(self) -> Columns:
        """Each team's chance of each place in its group, and its mean record."""
        groups, table = list(self.schedule.definition.groups.items()), self.counts.table / self.runs
        mean_place = self.counts.places @ np.arange(self.counts.places.shape[1])
        teams = sorted(enumerate(self.schedule.group_of), key=lambda at: (at[1], mean_place[at[0]]))
        rows = [
            (
                groups[g][0],
                self.schedule.teams[team],
                *table[team],
                place + 1,
                self.counts.places[team, place] / self.runs,
            )
            for team, g in teams
            for place in range(len(groups[g][1]))
        ]
        return self._table("group team mean_points goals_for goals_against position p", rows)

    def thirds(self) -> Columns:
        """Each team's chance of being third in its group with each rank among the thirds."""
        ranks = self.counts.third_ranks
        rows = [
            (self.schedule.teams[team], rank + 1, ranks[team, rank] / self.runs)
            for rank, team in zip(*np.nonzero(ranks.T), strict=True)
        ]
        return self._table("team third_rank p", rows)

    def opponents(self) -> Columns:
        """Each team's chance of meeting each opponent in each round, and of then going through."""
        rounds = np.array([stage.name for stage, _ in self.schedule.definition.knockouts])
        teams, rows = self.schedule.teams, []
        for stage in dict.fromkeys(rounds.tolist()):
            met, won = np.moveaxis(self.counts.meetings[rounds == stage].sum(axis=0), -1, 0)
            met, won = met + met.T, won + (met - won).T
            rows += [
                (teams[a], stage, teams[b], won[a, b] / met[a, b], met[a, b] / self.runs)
                for a, b in sorted(zip(*np.nonzero(met), strict=True), key=lambda pair: -met[pair])
            ]
        return self._table("team stage opponent p_advance p", sorted(rows, key=lambda row: row[0]))

    def matches(self) -> Columns:
        """Each match at 90 minutes, over all runs. A knockout match names its likeliest pairing."""
        games, teams, rows = self.schedule.games, self.schedule.teams, []
        letters = list(self.schedule.definition.groups)
        for m, game in enumerate(games):
            home, away, paired = game.home, game.away, 1.0
            if game.round:
                met = self.counts.meetings[m - len(games), :, :, 0]
                (home, away), paired = divmod(int(met.argmax()), len(teams)), met.max() / self.runs
            stage = game.round.name if game.round else f"group {letters[game.group]}"
            outcomes = self.counts.outcomes[m] / self.runs
            rows.append(
                (game.number, stage, game.match.date, teams[home], teams[away], paired, *outcomes)
            )
        names = (
            "match stage date home_team away_team p_pairing p_home p_draw p_away xg_home xg_away"
        )
        return self._table(names, rows)
