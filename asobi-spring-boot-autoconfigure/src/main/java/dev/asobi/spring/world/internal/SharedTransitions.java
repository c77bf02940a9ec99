package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.ZoneFrame;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Applies a frame once for all the clients that hold the same table. The result is noted on the frame, which the decoder
 * shares by content, and is reused only for that very table. Tables refer to no frame, so notes die with their frame.
 *
 * <p>A race between threads can lose a note. That costs a second application, and the next frame joins the two again.
 */
final class SharedTransitions {

    private static final int MAX_NOTES = 8;

    private static final Transition[] NONE = {};

    /** Keyframes' tables that someone still holds. In a quiet zone no later frame comes to make bots share. */
    private static final Map<ZoneTable, WeakReference<ZoneTable>> KEYFRAME_TABLES = new WeakHashMap<>();

    private SharedTransitions() {}

    static Transition apply(ZoneTable before, ZoneFrame frame, AsobiJson json) {
        Transition[] notes = (frame.transitions() instanceof Transition[] noted) ? noted : NONE;
        for (Transition note : notes) {
            if (note.before() == before) {
                return note;
            }
        }
        Transition transition = TableEditor.apply(before, frame, json);
        transition = frame.tick().keyframe()
                ? transition.endingIn(canonical(transition.after()))
                : converge(transition, notes);
        // The first note is the one that most clients want, so a full list gives up its last.
        Transition[] more = Arrays.copyOf(notes, Math.min(notes.length + 1, MAX_NOTES));
        more[more.length - 1] = transition;
        frame.transitions(more);
        return transition;
    }

    private static Transition converge(Transition transition, Transition[] notes) {
        for (Transition note : notes) {
            if (note.after().equals(transition.after())) {
                return transition.endingIn(note.after());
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
