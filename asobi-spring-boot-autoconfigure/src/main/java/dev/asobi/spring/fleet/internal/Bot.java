package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ManagedClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One member of a fleet, from its equipping to its retirement. */
final class Bot {

    final ManagedClient client;

    private final int index;

    private final List<Runnable> retirement = new ArrayList<>(1);

    private int equipped;

    private boolean retired;

    Bot(ManagedClient client, int index) {
        this.client = client;
        this.index = index;
    }

    int index() {
        return this.index;
    }

    synchronized boolean isInService() {
        return !this.retired;
    }

    synchronized boolean isEquipped(List<BotOutfitter> outfitters) {
        return this.retired || this.equipped == outfitters.size();
    }

    /** Runs the constructors of bot classes, so the caller must hold no lock. One thread at a time equips a bot. */
    void equip(List<BotOutfitter> outfitters) {
        while (!isEquipped(outfitters)) {
            Runnable destroy = outfitters.get(this.equipped).equip(this.client, this.index);
            if (!keep(destroy)) {
                retire();
            }
        }
    }

    /** Keeps a destroy callback, and returns whether the bot's retirement is still to come. */
    private synchronized boolean keep(Runnable destroy) {
        this.retirement.add(destroy);
        this.equipped++;
        return !this.retired;
    }

    /** Runs the destroy callbacks after the lane's last event, while the socket is still there for a farewell. */
    CompletableFuture<Void> retire() {
        List<Runnable> steps;
        synchronized (this) {
            this.retired = true;
            steps = List.copyOf(this.retirement);
            this.retirement.clear();
        }
        this.client.drainLane();
        return steps.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : this.client.lane().last(() -> steps.forEach(Runnable::run));
    }
}
