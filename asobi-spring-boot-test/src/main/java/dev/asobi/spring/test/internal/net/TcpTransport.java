package dev.asobi.spring.test.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;

/** A socket on a real connection. */
final class TcpTransport extends SimpleChannelInboundHandler<WebSocketFrame> implements Transport {

    private final Channel channel;

    private final SocketHandler handler;

    TcpTransport(Network network, Channel channel) {
        this.channel = channel;
        this.handler = network.accept(this);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        this.handler.opened();
        setReading(true);
        this.channel.closeFuture().addListener(closed -> context.executor().execute(this.handler::closed));
        this.handler.limitConnects();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        byte[] bytes = ByteBufUtil.getBytes(frame.content());
        if (frame instanceof CloseWebSocketFrame) {
            this.handler.closeRequested();
        } else if (frame instanceof PingWebSocketFrame) {
            this.handler.pinged(bytes);
        } else if (frame instanceof PongWebSocketFrame) {
            this.handler.ponged();
        } else {
            this.handler.received(frame instanceof TextWebSocketFrame, bytes);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Network.closeOnError(context, cause);
    }

    @Override
    public boolean isWritable() {
        return this.channel.isWritable();
    }

    @Override
    public void write(Frame frame) {
        ByteBuf data = Unpooled.wrappedBuffer(frame.bytes());
        this.channel.writeAndFlush(
                switch (frame.kind()) {
                    case TEXT -> new TextWebSocketFrame(frame.isLast(), 0, data);
                    case CONTINUATION -> new ContinuationWebSocketFrame(frame.isLast(), 0, data);
                    case BINARY -> new BinaryWebSocketFrame(data);
                    case PONG -> new PongWebSocketFrame(data);
                });
    }

    @Override
    public void close(int code, String reason) {
        this.channel.writeAndFlush(new CloseWebSocketFrame(code, reason)).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void cut() {
        this.channel.close();
    }

    @Override
    public boolean isOpen() {
        return this.channel.isActive();
    }

    @Override
    public void setReading(boolean reading) {
        this.channel.config().setAutoRead(reading);
    }
}
