package dev.asobi.spring.transport.internal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketHandler;

/** Hands an open socket's whole messages, and its end, to the handler. */
final class MessageReader extends SimpleChannelInboundHandler<WebSocketFrame> {

    private final NettySession session;

    private final WebSocketHandler handler;

    MessageReader(NettySession session, WebSocketHandler handler) {
        super(WebSocketFrame.class);
        this.session = session;
        this.handler = handler;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) throws Exception {
        boolean binary = frame instanceof BinaryWebSocketFrame;
        if (!frame.isFinalFragment()) {
            // Only a proxy splits a message, so most sockets never need an aggregator.
            WebSocketFrameAggregator aggregator = new WebSocketFrameAggregator(this.session.getTextMessageSizeLimit());
            context.pipeline().addBefore(context.name(), null, aggregator);
            aggregator.channelRead(context.pipeline().context(aggregator), frame.retain());
        } else if (binary || frame instanceof TextWebSocketFrame) {
            deliver(frame.content(), binary);
        } else if (frame instanceof PingWebSocketFrame && context.channel().isWritable()) {
            context.writeAndFlush(new PongWebSocketFrame(frame.content().retain()));
        } else if (frame instanceof CloseWebSocketFrame close) {
            this.session.end(
                    (close.statusCode() < 0)
                            ? CloseStatus.NO_STATUS_CODE
                            : new CloseStatus(close.statusCode(), close.reasonText()),
                    CloseStatus.NORMAL);
        }
    }

    private void deliver(ByteBuf content, boolean binary) throws Exception {
        if (this.handler instanceof BufferHandler direct) {
            direct.handleBuffer(content.nioBuffer(), binary);
        } else {
            byte[] bytes = ByteBufUtil.getBytes(content);
            this.handler.handleMessage(this.session, binary ? new BinaryMessage(bytes) : new TextMessage(bytes));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) throws Exception {
        if (cause instanceof TooLongFrameException
                || (cause instanceof CorruptedWebSocketFrameException corrupted
                        && WebSocketCloseStatus.MESSAGE_TOO_BIG.equals(corrupted.closeStatus()))) {
            this.session.close(CloseStatus.TOO_BIG_TO_PROCESS);
        } else {
            this.handler.handleTransportError(this.session, cause);
            context.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        this.handler.afterConnectionClosed(this.session, this.session.closeStatus());
    }
}
