package io.redismq.samples.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.redismq.QueueName;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisMqTester;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.test.annotation.DirtiesContext;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;

@SpringBootTest
@Testcontainers(disabledWithoutDocker = true)
@DirtiesContext
class ContainerTest {

    private static final PortBinding LOOPBACK =
            new PortBinding(Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(6379));

    @Container
    @ServiceConnection(name = "redis")
    static final GenericContainer<?> REDIS = new GenericContainer<>("redis:7-alpine")
            .withExposedPorts(6379)
            .withCreateContainerCmdModifier(create -> create.getHostConfig().withPortBindings(LOOPBACK));

    @Test
    void aSignupSchedulesAReminder(@Autowired RedisMq mq) {
        var tester = new RedisMqTester(mq);

        mq.template().list("signups").send(new Signup("reader@example.com"));

        assertThat(tester.scheduled(QueueName.tasks("reminders"), Signup.class)).hasSize(1);
    }
}
