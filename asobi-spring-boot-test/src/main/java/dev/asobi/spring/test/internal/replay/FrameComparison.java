package dev.asobi.spring.test.internal.replay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Compares what a bot sends with what it sent on a tape, in order, by type and payload. */
final class FrameComparison {

    private static final int MAX_QUOTE = 500;

    private final List<JsonNode> sent = new ArrayList<>();

    private final TapeFile tape;

    private final List<TapeLine> expected = new ArrayList<>();

    /** The lines that may answer something from before the tape, which the bot now has no cause to send. */
    private final Set<Integer> optional = new HashSet<>();

    private @Nullable String difference;

    FrameComparison(TapeFile tape, ReplyMatcher replyMatcher) {
        this.tape = tape;
        boolean followsEarlierCause = false;
        for (TapeLine line : tape.lines) {
            if (line.isReceived()) {
                followsEarlierCause = line.restored() || replyMatcher.answersEarlierRequest(line);
            } else if (line.kind() == TapeLine.Kind.SEND && !AutomaticFrames.isAutomatic(line.frame())) {
                this.expected.add(line);
                if (followsEarlierCause && !line.frame().has("cid")) {
                    this.optional.add(line.number());
                }
            }
        }
    }

    /** Returns the line that the bot's next frame should equal, unless it has already differed or sent them all. */
    @Nullable
    TapeLine awaited() {
        return (this.difference == null && this.sent.size() < this.expected.size())
                ? this.expected.get(this.sent.size())
                : null;
    }

    /** Takes a frame that the bot sent when the tape had come to a line. */
    void add(JsonNode now, TapeLine reached) {
        TapeLine line = awaited();
        while (line != null && !line.type().equals(now.path("type").asString()) && skipIfOptional(line)) {
            line = awaited();
        }
        if (line != null) {
            String change = change(line.frame(), now);
            if (change != null) {
                this.difference = "%s: %s%n  then: %s%n  now:  %s"
                        .formatted(this.tape.locate(line), change, quote(line.frame()), quote(now));
            }
        } else if (this.difference == null) {
            this.difference = "%s: the bot sent no more after this, and now sends %s"
                    .formatted(this.tape.locate(reached), quote(now));
        }
        this.sent.add(now);
    }

    /** Stops waiting for a line, if it is optional and the bot has not sent it. */
    boolean skipIfOptional(TapeLine line) {
        boolean skip = line.equals(awaited()) && this.optional.contains(line.number());
        if (skip) {
            this.expected.remove(this.sent.size());
        }
        return skip;
    }

    void end() {
        TapeLine line = awaited();
        if (line != null) {
            this.difference = "%s: the bot no longer sends %s".formatted(this.tape.locate(line), quote(line.frame()));
        }
    }

    private static @Nullable String change(JsonNode then, JsonNode now) {
        if (ReplyMatcher.isJoin(now.path("type").asString())
                && ReplyMatcher.kindOf(then).equals(ReplyMatcher.kindOf(now))
                && !then.path("type").equals(now.path("type"))) {
            return null;
        }
        return Stream.of("type", "payload")
                .flatMap((field) -> changes(field, then.path(field), now.path(field)))
                .findFirst()
                .orElse(null);
    }

    private static Stream<String> changes(String path, JsonNode then, JsonNode now) {
        if (then.isObject() && now.isObject()) {
            return Stream.concat(then.propertyNames().stream(), now.propertyNames().stream())
                    .distinct()
                    .flatMap((name) -> changes(path + "." + name, then.path(name), now.path(name)));
        }
        if (then.isArray() && now.isArray()) {
            return Stream.iterate(0, (index) -> then.has(index) || now.has(index), (index) -> index + 1)
                    .flatMap((index) -> changes(path + "[" + index + "]", then.path(index), now.path(index)));
        }
        return then.equals(now)
                ? Stream.empty()
                : Stream.of(path + " was " + quote(then) + " and is now " + quote(now));
    }

    private static String quote(JsonNode value) {
        String text = value.isMissingNode() ? "absent" : value.toString();
        return (text.length() > MAX_QUOTE) ? text.substring(0, MAX_QUOTE) + "..." : text;
    }

    List<JsonNode> sent() {
        return this.sent;
    }

    @Nullable
    String difference() {
        return this.difference;
    }
}
