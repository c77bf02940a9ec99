package dev.asobi.spring.test.internal.net;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** A socket with no connection under it. Its methods, and its client's, run as the server. */
public final class MemoryTransport implements Transport {

    /** What a client sees when no close frame came. */
    static final int NO_CLOSE_FRAME = 1006;

    private final Deque<Runnable> unread = new ArrayDeque<>();

    private final ByteArrayOutputStream fragments = new ByteArrayOutputStream();

    private final Runnable cut = this::cut;

    private final Network network;

    private final Client client;

    private final SocketHandler handler;

    private boolean reading = true;

    private boolean open = true;

    public MemoryTransport(Network network, Client client) {
        this.network = network;
        this.client = client;
        this.handler = network.accept(this);
        this.network.opened(this.cut);
        this.handler.opened();
    }

    void limitConnects() {
        this.handler.limitConnects();
    }

    /** Takes a message from the client. */
    public void receive(boolean text, byte[] bytes) {
        arrive(() -> this.handler.received(text, bytes));
    }

    /** Takes the client's close frame. */
    void receiveClose() {
        arrive(this.handler::closeRequested);
    }

    private void arrive(Runnable message) {
        if (this.open) {
            this.unread.add(message);
            read();
        }
    }

    private void read() {
        while (this.open && this.reading && !this.unread.isEmpty()) {
            this.unread.remove().run();
        }
    }

    @Override
    public void setReading(boolean reading) {
        if (reading && !this.reading && !this.unread.isEmpty()) {
            this.network.later(this::read);
        }
        this.reading = reading;
    }

    @Override
    public void write(Frame frame) {
        if (!this.open || frame.kind() == Frame.Kind.PONG) {
            return;
        }
        if (frame.isLast() && frame.kind() != Frame.Kind.CONTINUATION) {
            this.client.receive(frame.kind() == Frame.Kind.TEXT, frame.bytes());
            return;
        }
        this.fragments.writeBytes(frame.bytes());
        if (frame.isLast()) {
            this.client.receive(true, this.fragments.toByteArray());
            this.fragments.reset();
        }
    }

    @Override
    public void close(int code, String reason) {
        if (this.open) {
            this.open = false;
            this.network.closed(this.cut);
            this.network.later(this.handler::closed);
            this.client.closed(code, reason);
        }
    }

    @Override
    public void cut() {
        close(NO_CLOSE_FRAME, "");
    }

    @Override
    public boolean isOpen() {
        return this.open;
    }

    /** The other end. It must not call back into the server from these methods. */
    public interface Client {

        /** Takes a whole message, whose bytes other clients share. */
        void receive(boolean text, byte[] bytes);

        void closed(int code, String reason);
    }
}
