package dev.asobi.spring.support.internal;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tells two listeners of each event. Only a client that is tapped, recorded or in a load run has one. */
record CompositeClientEvents(ClientEvents first, ClientEvents second) implements ClientEvents {

    @Override
    public void attemptStarted(boolean signsIn) {
        this.first.attemptStarted(signsIn);
        this.second.attemptStarted(signsIn);
    }

    @Override
    public void signedIn() {
        this.first.signedIn();
        this.second.signedIn();
    }

    @Override
    public void socketOpening() {
        this.first.socketOpening();
        this.second.socketOpening();
    }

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
    public void attemptFailed(Throwable cause) {
        this.first.attemptFailed(cause);
        this.second.attemptFailed(cause);
    }

    @Override
    public void reconnecting(ReconnectCause cause) {
        this.first.reconnecting(cause);
        this.second.reconnecting(cause);
    }

    @Override
    public void socketLost() {
        this.first.socketLost();
        this.second.socketLost();
    }

    @Override
    public void stopped() {
        this.first.stopped();
        this.second.stopped();
    }

    @Override
    public void placed(boolean inPlace, boolean inMatch) {
        this.first.placed(inPlace, inMatch);
        this.second.placed(inPlace, inMatch);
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

    @Override
    public void called(String type, CompletableFuture<?> reply) {
        this.first.called(type, reply);
        this.second.called(type, reply);
    }

    @Override
    public void heartbeatAnswered(long roundTripNanos) {
        this.first.heartbeatAnswered(roundTripNanos);
        this.second.heartbeatAnswered(roundTripNanos);
    }

    @Override
    public void refused(String reason) {
        this.first.refused(reason);
        this.second.refused(reason);
    }

    @Override
    public void inputSent(long stamp) {
        this.first.inputSent(stamp);
        this.second.inputSent(stamp);
    }

    @Override
    public void inputAcknowledged(long seq, boolean isCertain) {
        this.first.inputAcknowledged(seq, isCertain);
        this.second.inputAcknowledged(seq, isCertain);
    }

    @Override
    public void ackLagMeasured(long lagNanos) {
        this.first.ackLagMeasured(lagNanos);
        this.second.ackLagMeasured(lagNanos);
    }

    @Override
    public void strayAck(long seq) {
        this.first.strayAck(seq);
        this.second.strayAck(seq);
    }

    @Override
    public void gameAcksOwnNumbers() {
        this.first.gameAcksOwnNumbers();
        this.second.gameAcksOwnNumbers();
    }

    @Override
    public void acksMayBeLost() {
        this.first.acksMayBeLost();
        this.second.acksMayBeLost();
    }

    @Override
    public void worldTicked(long tick) {
        this.first.worldTicked(tick);
        this.second.worldTicked(tick);
    }

    @Override
    public void worldGap() {
        this.first.worldGap();
        this.second.worldGap();
    }

    @Override
    public void leftWorld() {
        this.first.leftWorld();
        this.second.leftWorld();
    }

    @Override
    public void matched(long waitNanos) {
        this.first.matched(waitNanos);
        this.second.matched(waitNanos);
    }

    @Override
    public void matchStateReceived(long intervalNanos) {
        this.first.matchStateReceived(intervalNanos);
        this.second.matchStateReceived(intervalNanos);
    }

    @Override
    public void scheduleDue(boolean skipped) {
        this.first.scheduleDue(skipped);
        this.second.scheduleDue(skipped);
    }

    @Override
    public void listenerRan(String topic, boolean succeeded, long nanos) {
        this.first.listenerRan(topic, succeeded, nanos);
        this.second.listenerRan(topic, succeeded, nanos);
    }

    @Override
    public void botFailed(String topic, @Nullable Method method, Throwable cause) {
        this.first.botFailed(topic, method, cause);
        this.second.botFailed(topic, method, cause);
    }
}
