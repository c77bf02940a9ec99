package dev.asobi.spring.faults;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.WorldView;
import java.util.Map;
import java.util.Random;

/**
 * A bot of the fault run. The first nine keep the zones around the spawn point busy, settlers stay at the spawn point,
 * and the rest roam. Only settlers lose frames, since the protocol gives no sign of a lost frame that is its zone's last.
 */
abstract class Walker {

    private static final int ANCHORS = 9;

    private final Random random;

    private final int index;

    private final Errands errands;

    Walker(int index, Errands errands) {
        this.random = new Random(index);
        this.index = index;
        this.errands = errands;
    }

    static boolean isSettler(int index) {
        return index >= ANCHORS && index % 3 == 0;
    }

    @AsobiScheduled("500ms")
    void act(AsobiClient me, WorldView world) {
        if (this.errands.resting) {
            return;
        }
        world.self()
                .ifPresent((self) -> me.world()
                        .input(Map.of("x", next(self.x(), this.index % 3), "y", next(self.y(), this.index / 3))));
        if (this.random.nextInt(8) == 0) {
            this.errands.run(me, this.random);
        }
    }

    private int next(double now, int anchorZone) {
        if (this.index < ANCHORS || isSettler(this.index)) {
            return 200 * ((this.index < ANCHORS) ? anchorZone : 1) + 50 + this.random.nextInt(100);
        }
        return (int) Math.max(10, Math.min(990, now + this.random.nextInt(161) - 80));
    }

    @AsobiListener("entity.*")
    void notice(EntityChange change) {
        this.errands.entityEvents.increment();
    }

    @AsobiBot("plain")
    static class InPlainWorld extends Walker {

        InPlainWorld(int index, Errands errands) {
            super(index, errands);
        }
    }

    @AsobiBot("resumed")
    static class InResumingWorld extends Walker {

        InResumingWorld(int index, Errands errands) {
            super(index, errands);
        }
    }
}
