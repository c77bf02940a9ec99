package dev.asobi.spring.test.internal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An encoded frame for a client. Any number of sockets can share one. */
public final class Frame {

    private final byte[] bytes;

    private final Function<ByteBuf, WebSocketFrame> kind;

    private Frame(byte[] bytes, Function<ByteBuf, WebSocketFrame> kind) {
        this.bytes = bytes;
        this.kind = kind;
    }

    public static Frame of(String type, JsonNode payload) {
        return text(Json.bytes(envelope(type, payload)));
    }

    public static Frame text(byte[] utf8) {
        return new Frame(utf8, TextWebSocketFrame::new);
    }

    public static Frame binary(byte[] bytes) {
        return new Frame(bytes, BinaryWebSocketFrame::new);
    }

    /** Splits one text message by bytes, so a fragment can end inside a character. */
    public static List<Frame> fragments(byte[] utf8, int size) {
        List<Frame> fragments = new ArrayList<>();
        int start = 0;
        do {
            int end = start + Math.min(size, utf8.length - start);
            boolean first = start == 0;
            boolean last = end == utf8.length;
            fragments.add(new Frame(
                    Arrays.copyOfRange(utf8, start, end),
                    data -> first
                            ? new TextWebSocketFrame(last, 0, data)
                            : new ContinuationWebSocketFrame(last, 0, data)));
            start = end;
        } while (start < utf8.length);
        return fragments;
    }

    static Frame pong(byte[] bytes) {
        return new Frame(bytes, PongWebSocketFrame::new);
    }

    /** The payload goes before the type, as the real server has it. */
    static ObjectNode envelope(String type, JsonNode payload) {
        return Json.object().set("payload", payload).put("type", type);
    }

    int size() {
        return this.bytes.length;
    }

    WebSocketFrame toNetty() {
        return this.kind.apply(Unpooled.wrappedBuffer(this.bytes));
    }
}
