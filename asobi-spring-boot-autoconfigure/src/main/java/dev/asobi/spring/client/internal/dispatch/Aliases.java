package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery.Audience;
import dev.asobi.spring.protocol.ModuleEvent;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.world.WorldView;
import org.jspecify.annotations.Nullable;

/**
 * Works out the topics of one client's frames. The server sends a script's message as {@code game.message}, as {@code
 * module.message} or as both, and likewise its error. It wraps an extension's event in {@code module.event}. A
 * listener may use either name, and hears each event once.
 */
final class Aliases {

    /**
     * The frame before, if it was a script message under its old name. A server sends the old name, the new one, or both
     * in a row, so the first copy is heard under either name and the second is not.
     */
    private @Nullable Frame firstCopy;

    Delivery delivery(AsobiClient client, Frame frame, boolean reply, WorldView view) {
        Frame first = this.firstCopy;
        this.firstCopy = null;
        String alias = null;
        ModuleEvent event = null;
        boolean repeat = false;
        switch (frame.type()) {
            case "game.message", "game.error" -> {
                this.firstCopy = frame;
                alias = frame.type().replace("game.", "module.");
            }
            case "module.message", "module.error" -> {
                alias = frame.type().replace("module.", "game.");
                repeat = first != null
                        && first.type().equals(alias)
                        && first.payload().equals(frame.payload());
            }
            case "module.event" -> {
                event = frame.payload().as(ModuleEvent.class);
                alias = event.event();
            }
            case "world.joined", "match.joined" -> {
                return new Delivery(client, frame, view, Audience.ANYONE, null, null);
            }
            default -> {}
        }
        return new Delivery(
                client, frame, view, (repeat || reply) ? Audience.WILDCARD_ONLY : Audience.ANYONE, alias, event);
    }
}
