package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.ZoneFrame;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Applies a frame once for all the clients that hold the same table. The result is cached on the frame, which the
 * decoder shares by content, and is reused only for that very table. Tables refer to no frame, so the cache is
 * collected with its frame.
 *
 * <p>A race between threads can lose an entry. The frame is then applied twice, and the next frame merges the two
 * tables.
 */
final class SharedTransitions {

    private static final int MAX_CACHED = 8;

    private static final Transition[] NONE = {};

    /** Keyframes' tables that someone still holds. In a quiet zone no later frame comes to make bots share. */
    private static final Map<ZoneTable, WeakReference<ZoneTable>> KEYFRAME_TABLES = new WeakHashMap<>();

    private SharedTransitions() {}

    static Transition apply(ZoneTable before, ZoneFrame frame, AsobiJson json) {
        Transition[] cached = (frame.transitions() instanceof Transition[] stored) ? stored : NONE;
        for (Transition candidate : cached) {
            if (candidate.before() == before) {
                return candidate;
            }
        }
        Transition transition = TableEditor.apply(before, frame, json);
        transition = frame.tick().keyframe()
                ? transition.endingIn(canonical(transition.after()))
                : converge(transition, cached);
        // The first entry is the one that most clients want, so a full list gives up its last.
        Transition[] more = Arrays.copyOf(cached, Math.min(cached.length + 1, MAX_CACHED));
        more[more.length - 1] = transition;
        frame.transitions(more);
        return transition;
    }

    private static Transition converge(Transition transition, Transition[] cached) {
        for (Transition candidate : cached) {
            if (candidate.after().equals(transition.after())) {
                return transition.endingIn(candidate.after());
            }
        }
        return transition;
    }

    private static ZoneTable canonical(ZoneTable table) {
        if (table.size() == 0) {
            return table;
        }
        synchronized (KEYFRAME_TABLES) {
            WeakReference<ZoneTable> reference = KEYFRAME_TABLES.get(table);
            ZoneTable known = (reference != null) ? reference.get() : null;
            if (known != null) {
                return known;
            }
            KEYFRAME_TABLES.put(table, new WeakReference<>(table));
            return table;
        }
    }
}
