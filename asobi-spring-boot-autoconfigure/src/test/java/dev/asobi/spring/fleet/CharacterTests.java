package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.validation.Errors;
import org.springframework.validation.Validator;

/** What sets one bot apart from another, and bots from people. */
@ExtendWith(OutputCaptureExtension.class)
class CharacterTests {

    @RegisterExtension
    final Town town = new Town(1);

    @ParameterizedTest
    @ValueSource(strings = {"account", "guest"})
    void eachBotHasItsNameAndItsConfig(String identity) {
        AsobiFleet fleet = this.town.start(
                List.of(Guard.class, Talker.class),
                "identity=" + identity,
                "bots[0].display-name=Brenna 遊",
                "bots[0].config.route[0].x=400",
                "bots[0].config.route[1].x=1.5",
                "bots[0].config.pause-for=2s",
                "bots[0].config.greeting=Halt",
                "bots[0].config.prices.Ale=3",
                "bots[0].config.prices[a/b]=4",
                "bots[1].config.route=");
        this.town.pass(1);

        assertThat(fleet.size()).isEqualTo(2);
        AsobiClient brenna = fleet.bots().get(0);
        assertThat(brenna.api().players().get(brenna.playerId()).displayName()).isEqualTo("Brenna 遊");
        assertThat(fleet.instance(brenna, Guard.class).post())
                .isEqualTo(new Post(List.of(new Spot(400), new Spot(1.5)), Duration.ofSeconds(2)));
        assertThat(fleet.instance(brenna, Talker.class).voice())
                .isEqualTo(new Voice("Halt", Map.of("Ale", 3, "a/b", 4)));
        assertThat(fleet.instance(fleet.bots().get(1), Guard.class).post())
                .isEqualTo(new Post(List.of(), Duration.ofSeconds(1)));
        assertThatThrownBy(() -> fleet.instance(brenna, String.class))
                .hasMessageContaining("extras-0 has 0 @AsobiBot instances of java.lang.String");
    }

    @Test
    void aBotOverridesItsFleetsConfigKeyByKey() {
        AsobiFleet fleet = this.town.start(
                List.of(Guard.class, Talker.class),
                "size=4",
                "config.route[0].x=1",
                "config.route[1].x=2",
                "config.pause-for=5s",
                "config.greeting=Halt",
                "config.prices.Ale=3",
                "config.prices.Pie=4",
                "bots[0].config.route[0].x=9",
                "bots[0].config.pauseFor=2s",
                "bots[0].config.prices.Pie=7",
                "bots[1].config.route=",
                "bots[1].config.greeting=Ho",
                "bots[2].display-name=Osric");

        Post usual = new Post(List.of(new Spot(1), new Spot(2)), Duration.ofSeconds(5));
        assertThat(fleet.bots())
                .extracting((bot) -> fleet.instance(bot, Guard.class).post())
                .containsExactly(
                        new Post(List.of(new Spot(9)), Duration.ofSeconds(2)),
                        new Post(List.of(), Duration.ofSeconds(5)),
                        usual,
                        usual);
        Voice voice = new Voice("Halt", Map.of("Ale", 3, "Pie", 4));
        assertThat(fleet.bots())
                .extracting((bot) -> fleet.instance(bot, Talker.class).voice())
                .containsExactly(
                        new Voice("Halt", Map.of("Ale", 3, "Pie", 7)), new Voice("Ho", voice.prices()), voice, voice);
    }

    @Test
    void oneClassPlaysSeveralFleets() {
        this.town.start(
                List.of(Extra.class),
                "size=2",
                "config.greeting=Halt",
                "asobi.fleets.criers.size=1",
                "asobi.fleets.criers.secret=s",
                "asobi.fleets.criers.config.greeting=Oyez");
        assertThat(this.town.fleets().all().stream()
                        .flatMap((fleet) -> fleet.bots().stream()
                                .map((bot) -> bot.name() + " "
                                        + fleet.instance(bot, Extra.class)
                                                .voice()
                                                .greeting())))
                .containsExactlyInAnyOrder("extras-0 Halt", "extras-1 Halt", "criers-0 Oyez");
    }

    @Test
    void scanningFindsAClassOfSeveralFleets() {
        assertThat(new ClassPathScanningCandidateComponentProvider(true)
                        .findCandidateComponents(getClass().getPackageName()))
                .extracting(BeanDefinition::getBeanClassName)
                .contains(Extra.class.getName());
    }

    @Test
    void eachFleetOfAClassMustExist() {
        assertThatThrownBy(() -> this.town.start(List.of(Extra.class), "size=1", "config.greeting=Halt"))
                .hasMessageContainingAll("Extra cannot work", "criers");
    }

    @Test
    void aFleetsConfigThatNothingTakesGetsOneWarning(CapturedOutput output) {
        this.town.start("size=3", "config.greeting=Halt", "bots[0].display-name=Brenna");
        assertThat(output).containsOnlyOnce("config is ignored").contains("asobi.fleets.extras.config is ignored");
    }

    @Test
    void routinesListenersAndSchedulesTakeTheConfigToo() {
        this.town.start(
                List.of(Crier.class),
                "join.match=trio",
                "bots[0].config.greeting=a",
                "bots[1].config.greeting=b",
                "bots[2].config.greeting=c");
        this.town.pass(2);
        assertThat(this.town.application().getBean(Crier.class).cries)
                .containsExactlyInAnyOrder(
                        "routine a",
                        "routine b",
                        "routine c",
                        "listener a",
                        "listener b",
                        "listener c",
                        "schedule a",
                        "schedule b",
                        "schedule c");
    }

    @Test
    void theServicesOwnClientHasNoConfig() {
        assertThatThrownBy(() -> this.town.start(List.of(Fleetless.class), "size=1"))
                .hasStackTraceContaining("only a fleet's bots have an @AsobiBotConfig");
    }

    @Test
    void aBotWithNoConfigGetsNullWhereThatIsAllowed() {
        AsobiFleet fleet = this.town.start(List.of(Talker.class), "size=1");
        assertThat(fleet.instance(fleet.bots().get(0), Talker.class).voice()).isNull();
    }

    @Test
    void aConfigThatNothingTakesGetsAWarning(CapturedOutput output) {
        this.town.start("bots[0].config.greeting=Halt");
        assertThat(output).containsOnlyOnce("asobi.fleets.extras.bots[0].config is ignored");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            bots[0].config.route[0].x=far                          | 'asobi.fleets.extras.bots[0].config.route[0].x' to double
            bots[0].config.route[0].x=1 bots[0].config.puase-for=2 | has a place for asobi.fleets.extras.bots[0].config.puase-for
            bots[0].config.pause-for=2s                            | asobi.fleets.extras.bots[0].config lacks 'route'
            bots[0].config.route[0].x=-1                           | is off the map
            bots[0].display-name=Brenna                            | asobi.fleets.extras.bots[0].config is not set
            size=1 config.route[0].x=far                           | 'asobi.fleets.extras.config.route[0].x' to double
            config.route[0].x=far bots[0].config.pause-for=2s      | 'asobi.fleets.extras.config.route[0].x' to double
            config.puase-for=2 bots[0].config.route[0].x=1         | has a place for asobi.fleets.extras.config.puase-for
            size=1 config.route[0].x=1 config.route[0].z=1         | asobi.fleets.extras.config.route[0].z
            size=1 config.pause-for=2s                             | asobi.fleets.extras.config lacks 'route'
            config.route[0].x=-1 bots[0].config.pause-for=2s       | is off the map
            size=2 bots[0].config.route[0].x=1                     | asobi.fleets.extras.bots[1].config is not set
            """)
    void aWrongConfigFailsAtStartUp(String properties, String problem) {
        assertThatThrownBy(() -> this.town.start(List.of(Guard.class, OnTheMap.class), properties.split(" ")))
                .hasStackTraceContaining(problem);
        assertThat(this.town.server().state().registrations()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            backfill.queue=party asobi.ops.secret=          | backfill.queue needs the ops secret
            backfill.after=5s                               | backfill needs exactly one of 'queue' and 'match'
            backfill.queue=party backfill.match=trio        | backfill needs exactly one of 'queue' and 'match'
            backfill.match=trio backfill.after=1m           | backfill.after is too long
            backfill.match=trio backfill.after=-1s          | backfill.after must be from 1ms
            backfill.match=trio join.properties.skill=1     | join.properties would be ignored
            populate.per-world=2                            | needs asobi.fleets.extras.populate.world
            populate.world=glade populate.per-world=0       | populate.per-world is 0
            populate.world=glade populate.free-seats=-1     | populate.free-seats is -1
            populate.world=glade join.world=glade           | join.world would keep the bots from
            populate.world=glade asobi.shard.count=2        | some of the 2 shards would have no bots
            join.world=glade bots[0].ctx.team=red           | bots[0].ctx would be ignored
            bots[0].display-name=遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊遊 | longer than the server's 64 bytes
            backfill.match=trio asobi.fleets.b.size=1 asobi.fleets.b.secret=s asobi.fleets.b.backfill.match=trio | both fill trio
            """)
    void aFleetThatCannotWorkFailsAtStartUp(String properties, String problem) {
        assertThatThrownBy(() -> this.town.start(("size=1 " + properties).split(" ")))
                .hasStackTraceContaining(problem);
    }

    @Test
    void aSecondIntFailsAtStartUp() {
        assertThatThrownBy(() -> this.town.start(List.of(TwoInts.class), "size=1"))
                .hasStackTraceContaining("parameter 2 of its constructor is a second int");
    }

    @Test
    void botsAreToldFromPeople() {
        AsobiFleet fleet = this.town.start(List.of(Neighbours.class), "size=2");
        List<String> bots = fleet.bots().stream().map(AsobiClient::playerId).toList();
        fleet.resize(1);
        this.town.pass(6);

        assertThat(bots).allMatch(this.town.fleets()::isBot);
        assertThat(List.of("bot_Spark_a3f91c", "neighbour")).allMatch(this.town.fleets()::isBot);
        assertThat(this.town.fleets().isBot(this.town.person("ada").id())).isFalse();
    }

    record Spot(double x) {}

    @NullMarked
    record Post(List<Spot> route, @DefaultValue("1s") Duration pauseFor) {}

    record Voice(@Nullable String greeting, @DefaultValue Map<String, Integer> prices) {}

    @AsobiBot("extras")
    record Guard(@AsobiBotConfig Post post) {}

    @AsobiBot("extras")
    record Talker(@AsobiBotConfig @Nullable Voice voice) {}

    @AsobiBot("extras")
    @AsobiBot(fleet = "criers")
    @AsobiBot("${understudies:extras}")
    record Extra(@AsobiBotConfig Voice voice) {}

    @AsobiBot("extras")
    record TwoInts(int index, int speed) {}

    static class Crier {

        private final Set<String> cries = ConcurrentHashMap.newKeySet();

        @AsobiRoutine(fleet = "extras")
        void routine(Routine r, @AsobiBotConfig Voice voice) {
            this.cries.add("routine " + voice.greeting());
        }

        @AsobiListener(value = "match.joined", fleet = "extras")
        void listener(@AsobiBotConfig Voice voice, MatchInfo match) {
            this.cries.add("listener " + voice.greeting());
        }

        @AsobiScheduled(value = "1s", fleet = "extras")
        void schedule(@AsobiBotConfig Voice voice) {
            this.cries.add("schedule " + voice.greeting());
        }
    }

    static class Fleetless {

        @AsobiScheduled("1s")
        void schedule(@AsobiBotConfig Voice voice) {}
    }

    static class OnTheMap implements Validator {

        @Override
        public boolean supports(Class<?> type) {
            return type == Spot.class;
        }

        @Override
        public void validate(Object target, Errors errors) {
            if (((Spot) target).x() < 0) {
                errors.rejectValue("x", "negative", "is off the map");
            }
        }
    }

    static class Neighbours implements BotRecognizer {

        @Override
        public boolean isBot(String playerId) {
            return playerId.equals("neighbour");
        }
    }
}
