package dev.asobi.spring.support.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Tells two listeners of each event. Only a client that is tapped, recorded or in a load run has one. */
record CompositeClientEvents(ClientEvents first, ClientEvents second) implements ClientEvents {

    @Override
    public void socketOpened() {
        this.first.socketOpened();
        this.second.socketOpened();
    }

    @Override
    public void socketClosed(String reason) {
        this.first.socketClosed(reason);
        this.second.socketClosed(reason);
    }

    @Override
    public void frameSent(String type, byte[] text, int maskedBytes) {
        this.first.frameSent(type, text, maskedBytes);
        this.second.frameSent(type, text, maskedBytes);
    }

    @Override
    public void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {
        this.first.frameReceived(type, content, binary);
        this.second.frameReceived(type, content, binary);
    }

    @Override
    public void frameDropped(DropReason reason) {
        this.first.frameDropped(reason);
        this.second.frameDropped(reason);
    }
}
