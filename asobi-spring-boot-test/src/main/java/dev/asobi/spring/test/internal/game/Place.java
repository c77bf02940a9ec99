package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.ErrorCode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A world or a match. */
public abstract class Place {

    public final String id;

    public final Mode mode;

    protected final boolean listed;

    protected final GameHost host;

    protected final Mailbox mailbox = new Mailbox(this::crash);

    protected boolean running = true;

    protected Place(GameHost host, Mode mode, String id, boolean listed) {
        this.host = host;
        this.mode = mode;
        this.id = id;
        this.listed = listed;
    }

    public boolean isRunning() {
        return this.running;
    }

    /** Seats a player, or throws a {@code Refusal}. */
    public void join(String playerId, JsonNode context) {
        ErrorCode.NOT_IN_MATCH.throwIf(!this.running);
        boolean crashed = !this.mailbox.handle(() -> admit(playerId, context));
        ErrorCode.INTERNAL.throwIf(crashed);
    }

    protected abstract void admit(String playerId, JsonNode context);

    public abstract boolean has(String playerId);

    /** Returns what a player who joins is told of it, or the shorter form of a listing. */
    public abstract ObjectNode describe(boolean inFull);

    /** Tells the players that it has finished, with this result. */
    public abstract void finish(JsonNode result);

    /** Loses its state and its players, who are not told, and starts it again as the real server's supervisor does. */
    public abstract void crash();

    /** Takes a player out without telling it. */
    public abstract void putOut(String playerId);
}
