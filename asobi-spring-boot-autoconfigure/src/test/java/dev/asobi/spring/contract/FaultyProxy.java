package dev.asobi.spring.contract;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.util.StringUtils;

/** Stands between a client and any server, so that a real one can be made to drop sockets and lose frames. */
final class FaultyProxy implements AutoCloseable {

    private final URI server;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final List<Link> links = new CopyOnWriteArrayList<>();

    private final StringBuffer sent = new StringBuffer();

    private final AtomicReference<String> textToLose = new AtomicReference<>();

    FaultyProxy(URI server) throws IOException {
        this.server = server;
        this.threads.submit(this::accept);
    }

    String url() {
        return "http://127.0.0.1:" + this.listener.getLocalPort() + this.server.getRawPath();
    }

    /** Drops every WebSocket at both ends, with no close frame. */
    void cutSockets() {
        this.links.stream().filter((link) -> link.upgraded).forEach(Link::close);
    }

    /** Lets nothing through the open WebSockets, not even their closing, which leaves them half open on the server. */
    void blackHoleSockets() {
        this.links.stream().filter((link) -> link.upgraded).forEach((link) -> link.blackHole = true);
    }

    /** Loses the next frame from the server that holds this text, on either wire. */
    void loseNextFrameWith(String text) {
        this.textToLose.set(text);
    }

    boolean hasAFrameToLose() {
        return this.textToLose.get() != null;
    }

    int requests(String methodAndPath) {
        return StringUtils.countOccurrencesOf(this.sent.toString(), methodAndPath + " HTTP/1.1");
    }

    @Override
    public void close() throws IOException {
        this.listener.close();
        this.links.forEach(Link::close);
        this.threads.shutdown();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = this.listener.accept();
            int port = (this.server.getPort() != -1) ? this.server.getPort() : 80;
            Link link = new Link(client, new Socket(this.server.getHost(), port));
            this.links.add(link);
            this.threads.execute(() -> link.pump(link::copyRequests));
            this.threads.execute(() -> link.pump(link::copyReplies));
        }
    }

    private interface Copy {

        void run() throws IOException;
    }

    private final class Link {

        private final Socket client;

        private final Socket upstream;

        private volatile boolean upgraded;

        private volatile boolean blackHole;

        Link(Socket client, Socket upstream) throws IOException {
            this.client = client;
            this.upstream = upstream;
            client.setTcpNoDelay(true);
            upstream.setTcpNoDelay(true);
        }

        void pump(Copy copy) {
            try {
                copy.run();
            } catch (IOException ex) {
                // One end has gone, which the other learns next.
            }
            if (!this.blackHole) {
                close();
            }
        }

        void copyRequests() throws IOException {
            byte[] buffer = new byte[8192];
            for (int length; (length = this.client.getInputStream().read(buffer)) != -1; ) {
                if (!this.upgraded) {
                    FaultyProxy.this.sent.append(latin1(Arrays.copyOf(buffer, length)));
                }
                if (!this.blackHole) {
                    this.upstream.getOutputStream().write(buffer, 0, length);
                }
            }
        }

        void copyReplies() throws IOException {
            DataInputStream in = new DataInputStream(new BufferedInputStream(this.upstream.getInputStream()));
            OutputStream out = this.client.getOutputStream();
            ByteArrayOutputStream head = new ByteArrayOutputStream();
            while (!latin1(head.toByteArray()).endsWith("\r\n\r\n")) {
                head.write(in.readByte());
            }
            this.upgraded = latin1(head.toByteArray()).startsWith("HTTP/1.1 101");
            head.writeTo(out);
            if (!this.upgraded) {
                in.transferTo(out);
                return;
            }
            while (true) {
                byte[] frame = readFrame(in);
                if (!this.blackHole && !lose(frame)) {
                    out.write(frame);
                }
            }
        }

        void close() {
            try (Socket first = this.client;
                    Socket second = this.upstream) {
                FaultyProxy.this.links.remove(this);
            } catch (IOException ex) {
                throw new UncheckedIOException(ex);
            }
        }

        private boolean lose(byte[] frame) {
            String text = FaultyProxy.this.textToLose.get();
            return text != null
                    && latin1(frame).contains(text)
                    && FaultyProxy.this.textToLose.compareAndSet(text, null);
        }
    }

    /** A server's frames are not masked. Lengths 126 and 127 say that the true one follows, in 2 or 8 bytes. */
    private static byte[] readFrame(DataInputStream in) throws IOException {
        in.mark(10);
        in.readByte();
        int length = in.readUnsignedByte();
        int whole = switch (length) {
            case 126 -> 4 + in.readUnsignedShort();
            case 127 -> 10 + Math.toIntExact(in.readLong());
            default -> 2 + length;
        };
        in.reset();
        byte[] frame = new byte[whole];
        in.readFully(frame);
        return frame;
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
