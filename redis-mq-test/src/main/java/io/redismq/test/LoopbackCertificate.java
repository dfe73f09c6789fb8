package io.redismq.test;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Suppliers;
import io.lettuce.core.SslOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;

/** A self-signed certificate for 127.0.0.1 and its key, as PEM files that last as long as the JVM. */
record LoopbackCertificate(Path certificate, Path key) {

    private static final String ALIAS = "redis";
    private static final Supplier<LoopbackCertificate> SHARED = Suppliers.memoize(LoopbackCertificate::generate);

    static LoopbackCertificate shared() {
        return SHARED.get();
    }

    static SslOptions trusting(Path certificate) {
        return SslOptions.builder().trustManager(certificate.toFile()).build();
    }

    private static LoopbackCertificate generate() {
        Path directory = new ScratchDirectory().path();
        Path store = directory.resolve("redis.p12");
        String password = "temporary";
        List<String> command = new ArrayList<>(List.of(JavaProcess.jdkTool("keytool"), "-genkeypair"));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", password, "-alias", ALIAS));
        command.addAll(List.of("-keyalg", "RSA", "-keysize", "2048", "-dname", "CN=localhost"));
        command.addAll(List.of("-ext", "san=ip:127.0.0.1,dns:localhost"));
        ChildProcess keytool = new ChildProcess("keytool", new ProcessBuilder(command));
        checkState(keytool.awaitExit(Poll.PATIENCE) == 0, "keytool failed: %s", keytool.output());

        return Unchecked.get(() -> {
            KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
            byte[] certificate = keys.getCertificate(ALIAS).getEncoded();
            byte[] key = keys.getKey(ALIAS, password.toCharArray()).getEncoded();
            return new LoopbackCertificate(
                    Files.writeString(directory.resolve("redis.crt"), pem("CERTIFICATE", certificate)),
                    Files.writeString(directory.resolve("redis.key"), pem("PRIVATE KEY", key)));
        });
    }

    private static String pem(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }
}
