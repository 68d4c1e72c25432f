import { mkdir, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { cached } from '../downloads/cache.js';
import { fromCondaForge } from '../downloads/conda-forge.js';
import { run } from '../processes/run.js';
import { silently, type Progress } from '../progress.js';

export const KAFKA_VERSION = '4.4.0';
const OLDEST_JAVA = 17;

// Kafka's jars come with no logger; slf4j-simple matches the slf4j-api that they do come with.
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>openrun</groupId><artifactId>local-kafka</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${KAFKA_VERSION}</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
  </dependencies>
</project>
`;

export interface KafkaInstallation {
  java: string;
  classpath: string;
}

/** Kafka cannot be installed here. The message is one line; `cause` has the detail. */
export class KafkaUnavailable extends Error {
  constructor(cause: unknown) {
    const [reason] = (cause instanceof Error ? cause.message : String(cause)).split('\n');
    super(`Kafka is not available (${reason})`, { cause });
  }
}

/** Finds Java, and fetches Apache's jars into the cache unless they are there. */
export async function installKafka(progress: Progress = silently): Promise<KafkaInstallation> {
  try {
    const java = await findJava(progress);
    const dir = await cached(
      {
        name: `kafka-${KAFKA_VERSION}`,
        label: `Downloading Apache Kafka ${KAFKA_VERSION}`,
        findTool: () => findMaven(progress),
        install: (dir, maven) => fetchJars(dir, maven, java),
      },
      progress,
    );
    return { java, classpath: join(dir, 'libs', '*') };
  } catch (error) {
    throw new KafkaUnavailable(error);
  }
}

async function findJava(progress: Progress): Promise<string> {
  const java = which.sync('java', { nothrow: true });
  // macOS has a `java` that only fails until a JDK is installed.
  const banner = java ? await run({ program: java, args: ['-version'] }).catch(() => '') : '';
  if (java && Number(/version "(\d+)/.exec(banner)?.[1]) >= OLDEST_JAVA) return java;

  const otherwise = `it needs Java ${OLDEST_JAVA} or newer and Maven, or micromamba, mamba or conda to fetch them`;
  return fromCondaForge({ title: 'Java', spec: 'openjdk=21', program: 'java', otherwise }, progress);
}

async function findMaven(progress: Progress): Promise<string> {
  const otherwise = 'it needs Maven, or micromamba, mamba or conda to fetch it';
  return (
    which.sync('mvn', { nothrow: true }) ??
    fromCondaForge({ title: 'Maven', spec: 'maven=3', program: 'mvn', otherwise }, progress)
  );
}

async function fetchJars(dir: string, maven: string, java: string): Promise<void> {
  await mkdir(dir);
  await writeFile(join(dir, 'pom.xml'), POM);
  // A repository of its own, because Maven does not guard a shared one against concurrent or interrupted runs.
  const repository = join(dir, 'repository');
  await run({
    program: maven,
    args: [
      '--batch-mode',
      '--quiet',
      '--strict-checksums',
      `-Dmaven.repo.local=${repository}`,
      'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies',
      '-DoutputDirectory=libs',
    ],
    cwd: dir,
    env: {
      ...javaEnvironment(),
      JAVA_HOME: undefined,
      PATH: [dirname(java), process.env.PATH].join(delimiter),
    },
  });
  await rm(repository, { recursive: true });
}

/** Under a locale that is not UTF-8, Java cannot open a path with letters outside ASCII. */
export function javaEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, LC_ALL: 'C.UTF-8' };
}
