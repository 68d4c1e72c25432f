import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Makes an authority, a certificate for `localhost` that it signed, and an unrelated authority. Needs `openssl`. */
export async function createCertificates(dir: string) {
  const create = async (name: string, ...more: string[]) => {
    const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    await promisify(execFile)('openssl', [...request.split(' '), ...more], { cwd: dir });
    return join(dir, `${name}.pem`);
  };
  const [ca, wrongCa] = await Promise.all([create('authority'), create('stranger')]);
  const extensions = '-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE';
  const cert = await create(
    'localhost',
    ...`-CA authority.pem -CAkey authority.key ${extensions}`.split(' '),
  );
  const key = join(dir, 'localhost.key');
  const keyAndCert = join(dir, 'keystore.pem');
  await writeFile(keyAndCert, [await readFile(key), await readFile(cert)]);
  return { ca, wrongCa, cert, key, keyAndCert };
}
