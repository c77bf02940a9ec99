package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.internal.EntityTracker;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows the built-in topics, and finds the one that a mistyped topic was meant to be. */
final class TopicTypos {

    /** The payload of each topic that the protocol or the client defines. */
    static final Map<String, Class<?>> PAYLOADS = payloads();

    private static final List<String> KNOWN = PAYLOADS.keySet().stream()
            .flatMap((topic) -> Stream.of(topic, topic.replaceFirst("[.].*", ".*")))
            .distinct()
            .sorted()
            .toList();

    private TopicTypos() {}

    private static Map<String, Class<?>> payloads() {
        Map<String, Class<?>> payloads = new HashMap<>(FrameTypes.RECORDS);
        List.of(EntityTracker.APPEARED, EntityTracker.CHANGED, EntityTracker.GONE, Topics.SPAWNED, Topics.GONE)
                .forEach((topic) -> payloads.put(topic, EntityChange.class));
        payloads.put(Topics.STATE, AsobiStateEvent.class);
        return payloads;
    }

    static Optional<String> meant(String topic) {
        if (KNOWN.contains(topic)) {
            return Optional.empty();
        }
        String typed = topic.toLowerCase(Locale.ROOT);
        // No listener hears a list, and a game's match.lost is no typo.
        return KNOWN.stream()
                .filter((known) -> !known.endsWith(".list") && withinOneEdit(typed, known))
                .findFirst();
    }

    /** An edit is a character that is added, left out, changed, or swapped with the next. */
    private static boolean withinOneEdit(String typed, String known) {
        int start = 0;
        int typedEnd = typed.length();
        int knownEnd = known.length();
        while (start < typedEnd && start < knownEnd && typed.charAt(start) == known.charAt(start)) {
            start++;
        }
        while (start < typedEnd && start < knownEnd && typed.charAt(typedEnd - 1) == known.charAt(knownEnd - 1)) {
            typedEnd--;
            knownEnd--;
        }
        boolean swapped = typedEnd - start == 2
                && knownEnd - start == 2
                && typed.charAt(start) == known.charAt(start + 1)
                && typed.charAt(start + 1) == known.charAt(start);
        return swapped || (typedEnd - start <= 1 && knownEnd - start <= 1);
    }
}
