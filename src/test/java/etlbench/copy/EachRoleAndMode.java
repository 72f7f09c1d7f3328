package etlbench.copy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A test that takes a {@link Migration.Role}, and a mode that changes the target's rows. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@CsvSource({"SUPERUSER,SYNC", "OWNER,SYNC", "SUPERUSER,OVERWRITE", "OWNER,OVERWRITE"})
@interface EachRoleAndMode {}
