package dev.asobi.spring.fleet.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BotsNeededTests {

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                                   | others | people | held | size | overdue | tickets
            nobody waits                             | 0      | 0      | 0    | 4    | true    | 0
            too early                                | 1      | 1      | 0    | 4    | false   | 0
            one person                               | 1      | 1      | 0    | 4    | true    | 3
            three people share one bot               | 3      | 3      | 0    | 4    | true    | 1
            one ticket learns the size               | 1      | 1      | 0    | 0    | true    | 1
            enough people, whom skill keeps apart    | 4      | 4      | 0    | 4    | true    | 1
            one bot has not brought them together    | 4      | 4      | 1    | 4    | true    | 2
            a full count that made no match          | 2      | 2      | 2    | 4    | true    | 3
            never enough for a match of bots         | 5      | 5      | 3    | 4    | true    | 3
            kept apart, but it is too early          | 4      | 4      | 0    | 4    | false   | 0
            another fleet has tickets too            | 3      | 1      | 0    | 4    | true    | 1
            only another fleet has tickets           | 2      | 0      | 0    | 4    | true    | 0
            the person has gone                      | 0      | 0      | 3    | 4    | true    | 0
            a count that lacks our own tickets       | -3     | -3     | 3    | 4    | true    | 0
            a second person has come                 | 2      | 2      | 1    | 4    | true    | 2
            the oldest has gone, and a newcomer stays | 1     | 1      | 2    | 4    | false   | 2
            """)
    void queue(String name, int others, int people, int held, int size, boolean overdue, int tickets) {
        assertThat(BotsNeeded.inQueue(others, people, held, size, overdue)).isEqualTo(tickets);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                        | players | seats | people | starts at | more
            one at a time, size unknown   | 1       | 8     | 1      | 0         | 1
            all at once, size known       | 1       | 8     | 1      | 4         | 3
            it waits at the size we knew  | 4       | 8     | 1      | 4         | 1
            never past the seats          | 3       | 4     | 3      | 6         | 1
            only bots wait                | 2       | 8     | 0      | 4         | 0
            """)
    void match(String name, int players, int seats, int people, int startsAt, int more) {
        assertThat(BotsNeeded.inMatch(players, seats, people, startsAt)).isEqualTo(more);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                        | seats | others | people | held | per world | free | bots
            an empty world gets none      | 8     | 0      | 0      | 0    | 2         | 1    | 0
            nor does one of other bots    | 8     | 3      | 0      | 0    | 2         | 1    | 0
            a person                      | 8     | 1      | 1      | 0    | 2         | 1    | 2
            a seat is given up            | 8     | 6      | 6      | 2    | 2         | 1    | 1
            people may take every seat    | 8     | 8      | 8      | 0    | 2         | 1    | 0
            no seat need stay free        | 8     | 6      | 6      | 0    | 2         | 0    | 2
            the person has just gone      | 8     | 0      | 0      | 1    | 2         | 1    | 1
            """)
    void world(String name, int seats, int others, int people, int held, int perWorld, int free, int bots) {
        assertThat(BotsNeeded.inWorld(seats, others, people, held, perWorld, free))
                .isEqualTo(bots);
    }
}
