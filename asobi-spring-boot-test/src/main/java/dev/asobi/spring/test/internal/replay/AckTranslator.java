package dev.asobi.spring.test.internal.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import tools.jackson.databind.JsonNode;

/** Turns a tape's acks into the stamps that the bot uses now, so that each leaves as many inputs waiting as it did. */
final class AckTranslator {

    private final List<Long> recorded = new ArrayList<>();

    private final List<Long> current = new ArrayList<>();

    private final boolean beginsMidway;

    AckTranslator(boolean beginsMidway) {
        this.beginsMidway = beginsMidway;
    }

    void sentOnTape(JsonNode frame) {
        note(frame, this.recorded);
    }

    void sentByBot(JsonNode frame) {
        note(frame, this.current);
    }

    private static void note(JsonNode frame, List<Long> stamps) {
        if (frame.path("seq").isIntegralNumber()) {
            stamps.add(frame.path("seq").asLong());
        }
    }

    /** Returns the number to acknowledge, or nothing if the bot has sent no input that it could cover. */
    OptionalLong ack(long seq) {
        int index = this.recorded.lastIndexOf(seq);
        if (index < 0) {
            // Either it covers input from before the tape, or it is a number of the game's own.
            boolean isEarlier = this.beginsMidway && (this.recorded.isEmpty() || seq < this.recorded.get(0));
            return isEarlier ? OptionalLong.empty() : OptionalLong.of(seq);
        }
        int covered = this.current.size() - (this.recorded.size() - index);
        return (covered >= 0) ? OptionalLong.of(this.current.get(covered)) : OptionalLong.empty();
    }
}
