package dev.asobi.spring.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes local servers look like the nodes of a cluster. Newcomers go to each in turn, and a cookie keeps them there. */
public final class StickyBalancer implements AutoCloseable {

    private static final Pattern COOKIE = Pattern.compile("(?im)^cookie:.*\\broute=(\\d)");

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final AtomicInteger turn = new AtomicInteger();

    private final int[] ports;

    public StickyBalancer(int... ports) throws IOException {
        this.ports = ports;
        this.threads.submit(() -> {
            while (true) {
                Socket client = this.listener.accept();
                this.threads.submit(() -> serve(client));
            }
        });
    }

    public String url() {
        return "http://127.0.0.1:" + this.listener.getLocalPort();
    }

    private Void serve(Socket client) throws IOException {
        try (client) {
            String request = head(client.getInputStream());
            Matcher cookie = COOKIE.matcher(request);
            boolean known = cookie.find();
            int node = known ? Integer.parseInt(cookie.group(1)) : this.turn.getAndIncrement() % this.ports.length;
            // One request for each connection, since callers with different cookies share a pool.
            String close = request.contains("/ws") ? "" : "Connection: close\r\n";
            try (Socket server = new Socket(InetAddress.getLoopbackAddress(), this.ports[node])) {
                write(server, withHeaders(request, close));
                this.threads.submit(() -> {
                    try (server) {
                        return client.getInputStream().transferTo(server.getOutputStream());
                    }
                });
                InputStream reply = server.getInputStream();
                String route = known ? "" : "Set-Cookie: route=" + node + "; Path=/\r\n";
                write(client, withHeaders(head(reply), close + route));
                if (request.contains("/ops/stats")) {
                    // The nodes of a cluster have different names.
                    String stats = new String(reply.readAllBytes(), ISO_8859_1);
                    write(client, stats.replaceFirst("\"node\":\".", "\"node\":\"" + node));
                }
                reply.transferTo(client.getOutputStream());
            }
        }
        return null;
    }

    private static String head(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static String withHeaders(String head, String headers) {
        return head.substring(0, head.length() - 2) + headers + "\r\n";
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    @Override
    public void close() throws IOException {
        this.listener.close();
        this.threads.shutdownNow();
    }
}
