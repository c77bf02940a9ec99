package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.asobi.spring.http.players.ProfileUpdate;
import dev.asobi.spring.http.storage.Save;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.test.ReceivedRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reading, changing and writing what a game stored. JSON is written with single quotes. */
class GameDataTests {

    private static final String CAMEL = "{'level':7,'highScore':9000,'unlockedSkins':['gold']}";

    @AutoClose
    private final HttpFixture fixture = new HttpFixture();

    private final AsobiApi api = this.fixture.api();

    @ParameterizedTest
    @ValueSource(
            strings = {
                CAMEL,
                "{'level':7,'high_score':9000,'unlocked_skins':['gold']}",
                "{'Level':7,'HighScore':9000,'UnlockedSkins':['gold']}",
                "{'level':7,'high-score':9000,'UNLOCKED_SKINS':['gold']}"
            })
    void aSaveIsWrittenBackUnderItsOwnNames(String stored) {
        holds(stored);
        Save save = this.api.saves().get("main");
        this.api.saves().put("main", save.data().as(Progress.class).levelUp(), save.version());
        assertThat(sent("data")).isEqualTo(json(stored.replace("7", "8")));
    }

    @Test
    void soAreAStoredValueAndAPlayersMetadata() {
        holds(CAMEL);
        Progress next = new Progress(8, 9000, List.of("gold"));
        this.api.storage().put("progress", "ada", next);
        assertThat(sent("value")).isEqualTo(json(CAMEL.replace("7", "8")));
        this.api.players().update("p", ProfileUpdate.create().metadata(next));
        assertThat(sent("metadata")).isEqualTo(json(CAMEL.replace("7", "8")));
    }

    @Test
    void twoKeysForOneComponentAreAnError() {
        holds("{'high_score':1,'highScore':2}");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.api.saves().get("main").data().as(Progress.class))
                .withMessageContaining("'high_score' and 'highScore'");
    }

    @Test
    void aMapsKeysAreNeitherRespeltNorFetchedFor() {
        holds("{'Bob':1,'kills':{'Bob':1}}");
        this.api.saves().put("main", Map.of("bob", 2));
        assertThat(this.fixture.requests()).hasSize(1);
        this.api.saves().put("main", new Hero(0, null, null, Map.of("bob", 2), null));
        assertThat(sent("data").get("kills")).isEqualTo(json("{'bob':2}"));
    }

    @Test
    void anEmptySlotGetsSnakeCaseButOneThatCannotBeReadIsLeftAlone() {
        holds(CAMEL);
        refuseOnce("GET", 404, "save.not_found");
        this.api.saves().put("main", new Item("axe", 1));
        assertThat(sent("data")).isEqualTo(json("{'name':'axe','use_count':1}"));
        try (HttpFixture broken = new HttpFixture()) {
            broken.next().status(500).once();
            assertThatExceptionOfType(AsobiException.class)
                    .isThrownBy(() -> broken.api().saves().put("main", new Item("axe", 1)));
            assertThat(broken.requests()).hasSize(1);
        }
    }

    @Test
    void spellingsBindAtAnyDepthAndThroughJacksonsAnnotations() {
        GameData data = GameData.of(
                json("{'Pets':[{'PetName':'Rex','kind':'dog','goodBoy':true}],'useCount':2,'_name':'x','Name':'axe'}"));
        assertThat(data.as(Owner.class)).isEqualTo(new Owner(List.of(new Dog("Rex", true)), new Item("axe", 2)));
        assertThat(GameEntity.of("e", Map.of("useCount", 2)).as(Item.class).useCount())
                .isEqualTo(2);
        assertThat(GameData.of(null).isNull()).isTrue();
        assertThat(GameData.of("42").as(String.class)).isEqualTo("42");
    }

    @ParameterizedTest
    @MethodSource
    void anUpdateWritesOnlyWhatChanged(String stored, UnaryOperator<Hero> change, String expected) {
        holds(stored);
        this.api.saves().update("main", Hero.class, change);
        assertThat(sent("data")).isEqualTo(json(expected));
        assertThat(sent("version").asInt()).isEqualTo(3);
    }

    static Stream<Arguments> anUpdateWritesOnlyWhatChanged() {
        String axe = "{'name':'axe','useCount':1,'rune':'a'}";
        String bow = "{'name':'bow','useCount':1,'rune':'b'}";
        String both = "{'bag':[" + axe + "," + bow + "]}";
        UnaryOperator<Hero> score = (hero) -> new Hero(5, hero.bag(), hero.worn(), hero.kills(), hero.title());
        return Stream.of(
                arguments("{'highScore':1,'bag':{},'x':[1.5]}", score, "{'highScore':5,'bag':{},'x':[1.5]}"),
                arguments("{'lastSeen':1}", score, "{'lastSeen':1,'highScore':5}"),
                arguments("{'LastSeen':1}", score, "{'LastSeen':1,'HighScore':5}"),
                arguments("[]", score, "{'high_score':5}"),
                arguments(
                        "{'rank':'Sir','kills':{'Bob':1,'Al':1}}",
                        (UnaryOperator<Hero>) (hero) -> new Hero(0, null, null, Map.of("bob", 2, "Al", 1), "Lord"),
                        "{'rank':'Lord','kills':{'bob':2,'Al':1}}"),
                arguments(both, bag(new Item("bow", 1)), "{'bag':[" + bow + "]}"),
                arguments(
                        both,
                        bag(new Item("cap", 0), new Item("bow", 2), new Item("axe", 1)),
                        "{'bag':[{'name':'cap','useCount':0}," + bow.replace('1', '2') + "," + axe + "]}"),
                arguments(
                        both.replace("bag", "worn"),
                        (UnaryOperator<Hero>) (hero) -> new Hero(0, null, Set.of(new Item("axe", 2)), null, null),
                        "{'worn':[" + axe.replace('1', '2') + "]}"));
    }

    private static UnaryOperator<Hero> bag(Item... items) {
        return (hero) -> new Hero(0, List.of(items), null, null, null);
    }

    @Test
    void anUpdateThatMightLoseAFieldWritesNothing() {
        holds("{'bag':[{'name':'axe','rune':'a'}]}");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.api.saves().update("main", Hero.class, bag(new Item("Old Axe", 0))))
                .withMessageContaining("changed or replaced");
        assertThat(this.fixture.requests()).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource
    void elementsThatLookAlikeKeepTheirOwnFields(String stored, UnaryOperator<List<Item>> change, String expected) {
        holds(axes(stored));
        this.api.saves().update("main", Hero.class, changingBag(change));
        assertThat(sent("data")).isEqualTo(json(axes(expected)));
    }

    static Stream<Arguments> elementsThatLookAlikeKeepTheirOwnFields() {
        UnaryOperator<List<Item>> useFirst = (bag) -> List.of(bag.get(0).used(), bag.get(1));
        UnaryOperator<List<Item>> dropFirst = (bag) -> bag.subList(1, 2);
        UnaryOperator<List<Item>> useAll = (bag) -> bag.stream().map(Item::used).toList();
        return Stream.of(
                arguments("a1 b1", useFirst, "a2 b1"),
                arguments("a1 b2", useFirst, "a2 b2"),
                arguments("a1 b1", dropFirst, "b1"),
                arguments("a1 b5", useAll, "a2 b6"));
    }

    @ParameterizedTest
    @MethodSource
    void anUpdateThatMightMixUpFieldsWritesNothing(UnaryOperator<List<Item>> change) {
        holds(axes("a1 b2"));
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.api.saves().update("main", Hero.class, changingBag(change)))
                .withMessageContaining("Cannot tell which");
        assertThat(this.fixture.requests()).hasSize(1);
    }

    static Stream<UnaryOperator<List<Item>>> anUpdateThatMightMixUpFieldsWritesNothing() {
        return Stream.of(
                (bag) -> List.of(bag.get(1).used()),
                (bag) -> bag.stream().map(Item::used).toList(),
                (bag) -> List.of(bag.get(0), new Item("axe", 0), bag.get(1).used()));
    }

    /** Returns a bag of axes, each given as its rune, which {@link Item} lacks, and its use count. */
    private static String axes(String axes) {
        return "{'bag':[%s]}"
                .formatted(axes.replace(' ', ',').replaceAll("(\\w)(\\d)", "{'name':'axe','useCount':$2,'rune':'$1'}"));
    }

    private static UnaryOperator<Hero> changingBag(UnaryOperator<List<Item>> change) {
        return (hero) -> new Hero(0, change.apply(Objects.requireNonNull(hero.bag())), null, null, null);
    }

    @Test
    void aMapsKeyThatBindingRespellsIsChangedOrRemovedInPlace() {
        UUID first = UUID.fromString("aaaaaaaa-0000-0000-0000-000000000001");
        UUID second = UUID.fromString("aaaaaaaa-0000-0000-0000-000000000002");
        String bow = "'AAAAAAAA-0000-0000-0000-000000000002':{'name':'bow','useCount':1,'rune':'b'}";
        holds("{'items':{'AAAAAAAA-0000-0000-0000-000000000001':{'name':'axe','rune':'a'}," + bow + "}}");
        this.api.saves().update("main", Chest.class, (chest) -> {
            assertThat(chest.items()).containsKey(first);
            return new Chest(Map.of(second, new Item("bow", 2)), null);
        });
        assertThat(sent("data")).isEqualTo(json("{'items':{" + bow.replace(":1", ":2") + "}}"));
    }

    @Test
    void aMapsKeyThatCannotBeFoundAgainWritesNothing() {
        holds("{'items':{},'slots':{'01':'axe'}}");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() ->
                        this.api.saves().update("main", Chest.class, (chest) -> new Chest(Map.of(), Map.of())))
                .withMessageContaining("Cannot tell which stored key");
        assertThat(this.fixture.requests()).hasSize(1);
    }

    @Test
    void anUpdateStartsAgainAfterAConflict() {
        holds(CAMEL);
        refuseOnce("PUT", 409, "save.version_conflict");
        this.api.saves().update("main", Progress.class, Progress::levelUp);
        assertThat(this.fixture.requests())
                .extracting(ReceivedRequest::method)
                .containsExactly("GET", "PUT", "GET", "PUT");
    }

    @Test
    void anUpdateOfStorageKeepsThePermissions() {
        holds(CAMEL);
        this.api.storage().update("c", "k", JsonNode.class, (tree) -> ((ObjectNode) tree).put("level", 8));
        assertThat(json(this.fixture.lastRequest().body()))
                .isEqualTo(json("{'value':" + CAMEL.replace("7", "8") + ",'read_perm':'public','write_perm':'owner'}"));
    }

    private void refuseOnce(String method, int status, String code) {
        this.fixture
                .server
                .stub(method, "/api/v1/saves/main")
                .status(status)
                .json(Map.of("error", Map.of("code", code)))
                .once();
    }

    /** Answers every call with one reply, which binds as a save, a stored object and a player. */
    private void holds(String data) {
        String reply = """
                {'id':'i','player_id':'p','slot':'main','collection':'c','key':'k','username':'ada','version':3,
                 'data':%1$s,'value':%1$s,'metadata':%1$s,'read_perm':'public','write_perm':'owner',
                 'inserted_at':'2026-12-25T16:41:13Z','updated_at':'2026-12-25T16:41:13Z'}""";
        this.fixture.next().body(json(reply.formatted(data)).toString()).always();
    }

    private JsonNode sent(String field) {
        return json(this.fixture.lastRequest().body()).required(field);
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text.replace('\'', '"'));
    }

    record Hero(
            int highScore,
            @Nullable List<Item> bag,
            @Nullable Set<Item> worn,
            @Nullable Map<String, Integer> kills,
            @JsonAlias("rank") @Nullable String title) {}

    record Item(String name, int useCount) {

        Item used() {
            return new Item(this.name, this.useCount + 1);
        }
    }

    record Chest(Map<UUID, Item> items, @Nullable Map<Integer, String> slots) {}

    record Owner(List<Pet> pets, @JsonUnwrapped Item item) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Dog.class, name = "dog"))
    interface Pet {}

    record Dog(String petName, boolean goodBoy) implements Pet {}

    record Progress(int level, int highScore, List<String> unlockedSkins) {

        Progress levelUp() {
            return new Progress(this.level + 1, this.highScore, this.unlockedSkins);
        }
    }
}
