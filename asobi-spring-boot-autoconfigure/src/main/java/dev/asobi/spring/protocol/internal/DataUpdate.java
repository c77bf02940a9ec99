package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Changes stored JSON through a type that may know only a part of it. The bound value is written before and after the
 * change, and only the difference between the two is applied to what was stored.
 */
public final class DataUpdate {

    private final WrittenValue before;

    private final WrittenValue after;

    private DataUpdate(WrittenValue before, WrittenValue after) {
        this.before = before;
        this.after = after;
    }

    /** Returns the JSON to store. */
    public static <T> JsonNode apply(GameData stored, Class<T> type, UnaryOperator<T> change, AsobiJson json) {
        T value = stored.as(type);
        WrittenValue before = new WrittenValue(value, json);
        T changed = change.apply(value);
        Assert.notNull(changed, "The change must not return null");
        WrittenValue after = new WrittenValue(changed, json);
        JsonNode merged =
                new DataUpdate(before, after).merge(stored.json(), before.tree(), after.tree(), KeyStyle.SNAKE);
        // Fails now, and not at every later read, if the type reads a property under a name that it does not write.
        json.payload(merged).bind(type);
        return merged;
    }

    private JsonNode merge(JsonNode stored, JsonNode old, JsonNode now, KeyStyle style) {
        if (old.equals(now)) {
            return stored;
        }
        // Lua writes an empty object as an empty list.
        JsonNode target = (stored.isArray() && stored.isEmpty()) ? JsonNodeFactory.instance.objectNode() : stored;
        if (target instanceof ObjectNode object
                && old.isObject()
                && now.isObject()
                && this.before.typeOf(old) == this.after.typeOf(now)) {
            return mergeObject(object, old, now, this.after.styleOf(now, stored, style));
        }
        if (stored.isArray() && old.isArray() && now.isArray() && stored.size() >= old.size()) {
            return mergeArray(stored, old, now, style);
        }
        return this.after.spell(now, stored, style);
    }

    private JsonNode mergeObject(ObjectNode stored, JsonNode old, JsonNode now, KeyStyle style) {
        ObjectNode merged = stored.objectNode().setAll(stored);
        for (String key : old.propertyNames()) {
            if (!now.has(key)) {
                merged.remove(storedKey(stored, old, key, style));
            }
        }
        now.forEachEntry((key, value) -> {
            if (!value.equals(old.path(key))) {
                String name = (old.has(key) && this.before.typeOf(old) == null)
                        ? storedKey(stored, old, key, style)
                        : this.after.keyIn(stored, now, key, style);
                merged.set(
                        name,
                        stored.has(name)
                                ? merge(stored.get(name), old.path(key), value, style)
                                : this.after.spell(value, this.after.exampleFor(name, now, stored), style));
            }
        });
        return merged;
    }

    /** Returns the key from which an old one was read. Binding can respell a map's keys too, as it does a UUID in capitals. */
    private String storedKey(JsonNode stored, JsonNode old, String key, KeyStyle style) {
        if (this.before.typeOf(old) != null || stored.has(key)) {
            return this.before.keyIn(stored, old, key, style);
        }
        List<String> respelt =
                stored.propertyNames().stream().filter((name) -> !old.has(name)).toList();
        if (respelt.isEmpty()) {
            return key;
        }
        return respelt.stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new AsobiException(
                        "invalid_payload",
                        "Cannot tell which stored key was read as '%s': give the map String keys"
                                .formatted(LogText.of(key))));
    }

    /** Elements can move, come and go, so each is traced to the same old instance, an equal one, or one with its identity. */
    private JsonNode mergeArray(JsonNode stored, JsonNode old, JsonNode now, KeyStyle style) {
        List<JsonNode> sources = sourcesOf(old, stored);
        List<Integer> unmatched = indexesOf(old);
        int[] origins = new int[now.size()];
        for (int i = 0; i < origins.length; i++) {
            JsonNode element = now.get(i);
            origins[i] = take(unmatched, (index) -> this.before.isSameInstance(old.get(index), this.after, element));
        }
        List<Integer> oldLeft = List.copyOf(unmatched);
        List<Integer> newLeft = IntStream.range(0, origins.length)
                .filter((i) -> origins[i] < 0)
                .boxed()
                .toList();
        // Equal elements that have not moved are paired first, and then any equal ones.
        for (int i : newLeft) {
            origins[i] = take(unmatched, (index) -> index == i && old.get(index).equals(now.get(i)));
        }
        for (int i : newLeft) {
            if (origins[i] < 0) {
                origins[i] = take(unmatched, (index) -> old.get(index).equals(now.get(i)));
            }
        }
        ArrayNode merged = JsonNodeFactory.instance.arrayNode();
        boolean added = false;
        for (int i = 0; i < origins.length; i++) {
            JsonNode element = now.get(i);
            int origin = (origins[i] >= 0) ? origins[i] : takeByIdentity(unmatched, old, now, i);
            added |= origin < 0;
            if (origin >= 0 && origins[i] < 0 && !element.hasNonNull("id")) {
                // Among several with one identity, only their order says which is which.
                List<Integer> oldAlike = withIdentityOf(element, old, oldLeft);
                List<Integer> newAlike = withIdentityOf(element, now, newLeft);
                if ((oldAlike.size() != newAlike.size() || oldAlike.indexOf(origin) != newAlike.indexOf(i))
                        && oldAlike.stream().anyMatch((index) -> hasMore(sources.get(index), old.get(index)))) {
                    throw ambiguous("which of a list's similar elements was changed");
                }
            }
            merged.add(
                    (origin >= 0)
                            ? merge(sources.get(origin), old.get(origin), element, style)
                            : this.after.spell(element, stored.path(0), style));
        }
        if (added
                && unmatched.stream()
                        .anyMatch((index) ->
                                !old.get(index).hasNonNull("id") && hasMore(sources.get(index), old.get(index)))) {
            throw ambiguous("whether an element of a list was changed or replaced");
        }
        return merged;
    }

    private static AsobiException ambiguous(String question) {
        return new AsobiException(
                "invalid_payload",
                "Cannot tell " + question + ", and it has fields that its type lacks: give the type those fields or an"
                        + " 'id', or change, remove and add in separate updates");
    }

    private static List<Integer> withIdentityOf(JsonNode element, JsonNode array, List<Integer> indexes) {
        JsonNode identity = identityOf(element);
        return indexes.stream()
                .filter((index) -> identityOf(array.get(index)).equals(identity))
                .toList();
    }

    private static int takeByIdentity(List<Integer> unmatched, JsonNode old, JsonNode now, int position) {
        JsonNode identity = identityOf(now.get(position));
        if (identity.isMissingNode()) {
            return take(
                    unmatched,
                    (index) -> index == position
                            && old.size() == now.size()
                            && identityOf(old.get(index)).isMissingNode());
        }
        return take(unmatched, (index) -> identityOf(old.get(index)).equals(identity));
    }

    /** Returns an object's id, or else its first text, or else a missing node. */
    private static JsonNode identityOf(JsonNode element) {
        return element.hasNonNull("id")
                ? element.get("id")
                : element.valueStream().filter(JsonNode::isString).findFirst().orElse(element.path(""));
    }

    /** Returns the stored element from which each old one was read, which in a set can be anywhere. */
    private List<JsonNode> sourcesOf(JsonNode old, JsonNode stored) {
        List<Integer> unused = indexesOf(stored);
        int[] found = old.valueStream()
                .mapToInt((element) -> take(unused, (index) -> agrees(stored.get(index), element)))
                .toArray();
        // One that binding has altered agrees with none, and those keep their order.
        return IntStream.of(found)
                .mapToObj((index) -> stored.get((index >= 0) ? index : take(unused, (any) -> true)))
                .toList();
    }

    /** Returns whether an old value is what binding makes of a stored one. */
    private boolean agrees(JsonNode stored, JsonNode old) {
        if (old.isObject()) {
            return old.propertyStream().allMatch((property) -> {
                JsonNode value = property.getValue();
                JsonNode source = stored.path(this.before.keyIn(stored, old, property.getKey(), KeyStyle.SNAKE));
                return (source.isMissingNode() || source.isNull()) ? isDefault(value) : agrees(source, value);
            });
        }
        if (old.isArray()) {
            return stored.size() == old.size()
                    && IntStream.range(0, old.size()).allMatch((i) -> agrees(stored.path(i), old.get(i)));
        }
        return (old.isNumber() && stored.isNumber())
                ? old.decimalValue().compareTo(stored.decimalValue()) == 0
                : old.equals(stored);
    }

    private static boolean isDefault(JsonNode value) {
        return value.isNumber()
                ? value.decimalValue().signum() == 0
                : !value.isString() && !value.booleanValue(false) && value.isEmpty();
    }

    /** Returns whether a stored value has a field, at any depth, that binding left out. */
    private boolean hasMore(JsonNode stored, JsonNode old) {
        if (stored.isArray()) {
            return IntStream.range(0, stored.size()).anyMatch((i) -> hasMore(stored.get(i), old.path(i)));
        }
        Set<String> unbound = new HashSet<>(stored.propertyNames());
        for (String key : old.propertyNames()) {
            String name = this.before.keyIn(stored, old, key, KeyStyle.SNAKE);
            if (unbound.remove(name) && hasMore(stored.get(name), old.get(key))) {
                return true;
            }
        }
        return !unbound.isEmpty();
    }

    private static List<Integer> indexesOf(JsonNode array) {
        return IntStream.range(0, array.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
    }

    /** Removes and returns the first index that matches, or returns -1. */
    private static int take(List<Integer> indexes, IntPredicate matches) {
        for (int i = 0; i < indexes.size(); i++) {
            if (matches.test(indexes.get(i))) {
                return indexes.remove(i);
            }
        }
        return -1;
    }
}
