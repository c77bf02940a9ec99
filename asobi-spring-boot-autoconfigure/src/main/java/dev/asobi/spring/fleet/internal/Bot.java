package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ManagedClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One member of a fleet, from its equipping to its retirement. Guarded by its fleet. */
final class Bot {

    final ManagedClient client;

    private final int index;

    private final List<Runnable> retirement = new ArrayList<>(1);

    private int equipped;

    Bot(ManagedClient client, int index) {
        this.client = client;
        this.index = index;
    }

    int index() {
        return this.index;
    }

    void equip(List<BotOutfitter> outfitters) {
        for (; this.equipped < outfitters.size(); this.equipped++) {
            this.retirement.add(outfitters.get(this.equipped).equip(this.client, this.index));
        }
    }

    /** Runs the destroy callbacks after the lane's last event, while the socket is still there for a farewell. */
    CompletableFuture<Void> retire() {
        List<Runnable> steps = List.copyOf(this.retirement);
        this.retirement.clear();
        this.client.drainLane();
        return steps.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : this.client.lane().last(() -> steps.forEach(Runnable::run));
    }
}
