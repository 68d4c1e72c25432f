import { exec } from 'tinyexec';

test('the references of settings and events say what the code does', async () => {
  expect(await exec(process.execPath, ['scripts/docs.js', '--check'])).toMatchObject({
    stderr: '',
    exitCode: 0,
  });
});
