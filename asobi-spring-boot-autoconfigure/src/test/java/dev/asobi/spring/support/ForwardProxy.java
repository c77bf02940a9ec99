package dev.asobi.spring.support;

import dev.asobi.spring.support.internal.concurrent.TimerThread;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** A company's HTTP proxy, on loopback. It reaches only the loopback ports that it is given, whatever host is asked for. */
public final class ForwardProxy implements AutoCloseable {

    /** Each request's first line. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    private final Set<Integer> ports;

    private volatile @Nullable String required;

    public ForwardProxy(Integer... ports) throws IOException {
        this.ports = Set.of(ports);
        spawn(() -> {
            while (true) {
                Socket client = this.listener.accept();
                this.sockets.add(client);
                spawn(() -> serve(client));
            }
        });
    }

    public ForwardProxy requiring(String username, String password) {
        this.required = "Basic " + HttpHeaders.encodeBasicAuth(username, password, StandardCharsets.UTF_8);
        return this;
    }

    public int port() {
        return this.listener.getLocalPort();
    }

    private void serve(Socket client) throws IOException {
        try (client) {
            List<String> head = new ArrayList<>(readHead(client.getInputStream())
                    .lines()
                    .filter((line) -> !line.isEmpty())
                    .toList());
            this.requests.add(head.get(0));
            List<String> first = List.of(head.get(0).split(" ", -1));
            boolean tunnel = first.get(0).equals("CONNECT");
            URI target = URI.create((tunnel ? "//" : "") + first.get(1));
            String given = head.stream()
                    .filter((line) -> line.startsWith("Proxy-Authorization: "))
                    .findFirst()
                    .orElse("");
            if (this.required != null && !given.endsWith(this.required)) {
                refuse(client, 407, "Ask IT for access. You sent " + given);
            } else if (!this.ports.contains(target.getPort())) {
                refuse(client, 403, "Not on the list");
            } else {
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target.getPort());
                this.sockets.add(server);
                if (tunnel) {
                    write(client, "HTTP/1.1 200 Connection established\r\n\r\n");
                } else {
                    head.remove(given);
                    head.set(0, head.get(0).replaceFirst("http://[^/]+", ""));
                    write(server, String.join("\r\n", head) + "\r\nConnection: close\r\n\r\n");
                }
                spawn(() -> {
                    try (server) {
                        client.getInputStream().transferTo(server.getOutputStream());
                    }
                });
                if (!tunnel) {
                    write(client, readHead(server.getInputStream()).replaceFirst("\r\n", "\r\nConnection: close\r\n"));
                }
                server.getInputStream().transferTo(client.getOutputStream());
            }
        }
    }

    private static void refuse(Socket client, int status, String text) throws IOException {
        write(
                client,
                "HTTP/1.1 " + status
                        + " No\r\nProxy-Authenticate: Basic realm=\"it\"\r\nConnection: close\r\nContent-Length: "
                        + text.length() + "\r\n\r\n" + text);
        // Closing with a body unread would reset the connection.
        client.shutdownOutput();
        client.getInputStream().transferTo(OutputStream.nullOutputStream());
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    private static void spawn(Work work) {
        TimerThread.daemons("forward-proxy-")
                .newThread(() -> {
                    try {
                        work.run();
                    } catch (IOException closed) {
                        // One end has gone.
                    }
                })
                .start();
    }

    @Override
    public void close() throws IOException {
        this.listener.close();
        for (Socket socket : this.sockets) {
            socket.close();
        }
    }

    private interface Work {

        void run() throws IOException;
    }
}
