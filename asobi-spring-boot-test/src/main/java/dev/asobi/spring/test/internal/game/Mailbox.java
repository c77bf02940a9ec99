package dev.asobi.spring.test.internal.game;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The message queue of a match, world or zone. On the real server each is a process, so what its script asks of it is done only
 * after the event at hand: a broadcast follows that tick's state, and a spawn is not seen until the next.
 */
public final class Mailbox {

    private final Deque<Runnable> waiting = new ArrayDeque<>();

    private final Runnable onCrash;

    public Mailbox(Runnable onCrash) {
        this.onCrash = onCrash;
    }

    public void post(Runnable task) {
        this.waiting.add(task);
    }

    /** Handles an event and then what was posted. Returns false if the script crashed the owner. */
    public boolean handle(Runnable event) {
        try {
            event.run();
            return true;
        } catch (ScriptCrash crash) {
            this.waiting.clear();
            this.onCrash.run();
            return false;
        } finally {
            while (!this.waiting.isEmpty()) {
                this.waiting.remove().run();
            }
        }
    }
}
