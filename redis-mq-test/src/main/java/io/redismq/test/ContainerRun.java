package io.redismq.test;

import java.nio.file.Path;
import java.util.List;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.ContainerLaunchException;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.output.ToStringConsumer;
import org.testcontainers.containers.wait.strategy.Wait;

/** A run in Docker, published on loopback, with the server's directory mounted at the same path. */
record ContainerRun(GenericContainer<?> container) implements RedisRun {

    static boolean isAvailable() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    static ContainerRun start(Path directory, Path config, int port) {
        GenericContainer<?> container = new GenericContainer<>("redis:8");
        container.setPortBindings(List.of(ReservedPort.LOOPBACK + ":" + port + ":" + port));
        container.withFileSystemBind(directory.toString(), directory.toString(), BindMode.READ_WRITE);
        // The image's own entry point switches to a user who cannot write to the directory.
        container.withCreateContainerCmdModifier(create -> create.withEntrypoint("redis-server"));
        container.setCommand(config.toString(), "--bind", "0.0.0.0", "--protected-mode", "no");
        container.setWaitStrategy(Wait.forLogMessage(READY.pattern(), 1));
        ToStringConsumer log = new ToStringConsumer();
        try {
            container.withLogConsumer(log).start();
        } catch (ContainerLaunchException e) {
            throw new IllegalStateException("Redis did not start. Its output:\n" + log.toUtf8String(), e);
        }
        return new ContainerRun(container);
    }

    @Override
    public void stop() {
        container.getDockerClient().stopContainerCmd(container.getContainerId()).exec();
        kill();
    }

    @Override
    public void kill() {
        container.stop();
    }

    @Override
    public boolean isAlive() {
        return container.isRunning();
    }
}
