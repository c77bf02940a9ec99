package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.world.internal.EntityTracker;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.util.Assert;

/** The topics of one listener: exact names, prefixes such as {@code world.*}, or {@code *} for every frame. */
public final class Topics {

    public static final String STATE = "client.state";

    public static final String SPAWNED = "self.spawned";

    public static final String GONE = "self.gone";

    public static final String CHAT = "chat.message";

    public static final String DIRECT = "dm.message";

    /** What a run of a schedule is reported as. */
    public static final String SCHEDULED = "scheduled";

    /** The topics that the client works out, and that are no frames. */
    static final List<String> DERIVED =
            List.of(STATE, SPAWNED, GONE, EntityTracker.APPEARED, EntityTracker.CHANGED, EntityTracker.GONE);

    private static final Pattern VALID = Pattern.compile("\\*|[^*,\\s]+(\\.\\*)?");

    private final String[] exact;

    private final String[] prefixes;

    private final boolean everyFrame;

    private Topics(List<String> topics) {
        this.everyFrame = topics.contains("*");
        this.exact = topics.stream().filter((topic) -> !topic.endsWith("*")).toArray(String[]::new);
        this.prefixes = topics.stream()
                .filter((topic) -> topic.endsWith(".*"))
                .map((topic) -> topic.substring(0, topic.length() - 1))
                .toArray(String[]::new);
    }

    public static Topics of(String... topics) {
        Assert.notEmpty(topics, "A listener needs a topic");
        for (String topic : topics) {
            Assert.isTrue(
                    VALID.matcher(topic).matches(),
                    () -> "'%s' is not a topic: write a name such as world.tick, a prefix such as world.*, or *"
                            .formatted(LogText.of(topic)));
        }
        return new Topics(List.of(topics));
    }

    /** Says whether the events that go by a name are heard. */
    public boolean hears(String topic) {
        return matches(topic) || (this.everyFrame && !DERIVED.contains(topic));
    }

    boolean hearsEveryFrame() {
        return this.everyFrame;
    }

    boolean hearsEntities() {
        return matches(EntityTracker.APPEARED) || matches(EntityTracker.CHANGED) || matches(EntityTracker.GONE);
    }

    boolean hearsSelf() {
        return matches(SPAWNED) || matches(GONE);
    }

    /** Says whether a name or a prefix covers the topic. */
    boolean matches(String topic) {
        for (String name : this.exact) {
            if (name.equals(topic)) {
                return true;
            }
        }
        for (String prefix : this.prefixes) {
            if (topic.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
