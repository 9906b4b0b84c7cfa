import { expect, it } from 'vitest';
import { newServer, parseTarget } from '#shared/servers/target';
import { splitSecrets } from '../../recording/masking/config';
import { Vault } from '../../recording/masking/vault';

/** What is between the guillemets is the secret. */
it.each([
  'machine git.example.com login bob password «MapleLake1059!»',
  'password «VNqdfFDQjxouIzPw»',
  'db.internal:5432:shop:app:«9qd6a52dSZ7fkILr»\nlocalhost:*:*:postgres:«MapleLake9380!»',
  'API_TOKEN: str = "«Y4RtNWivH3zrYWyJv1bR»"',
  "requests.get(url, auth=('bob', '«WinterTree8651!»'))",
  'redis-server --requirepass «hhbXcxL8S8u3DMTO»',
  'test: ["CMD", "mysqladmin", "-uroot", "-p«zhVQtVbfLYA8»"]',
  'mysql -u root -p«O9zTEE3q4LsW» shop; sshpass -p «gJgAZk7xuJqI» ssh x; docker login -u bob -p «KLcmp17oxWZd»',
  "curl -b 'sessionid=«LqTsx81HKPkHYo3plAuiZhMiY1tIhvJL»' https://example.com",
  "CREATE USER app WITH PASSWORD '«MapleMoon4095!»';",
  'SMTP_PASSWORD="«qwer tyui asdf ghjk»"',
  'server.ssl.key-store-password=«changeitnow»',
  '- name: DB_PASSWORD\n  value: «Winter-2031»',
  'Cookie: theme=dark; sid=«k3Jd8sLq0PzXw5Vb»',
  '- textbox "Password" [ref=e6]: «Winter2031»',
])('masks the secret in %s', (marked) => {
  const masked = new Vault().mask(marked.replace(/[«»]/g, ''));
  expect(masked.replace(/\{\{secret:[\w.:-]+\}\}/g, '«»')).toBe(marked.replace(/«[^»]*»/g, '«»'));
});

it.each([
  'const token = await getToken(user.password); apiKey: config.apiKey,',
  'password: str = Field(min_length=8)\nsecret: string;',
  'API_KEY=os.environ["API_KEY"]\nexports.getAccessToken= function(token, secret) {',
  'def login(password=password, token=oauth2Token):',
  'The password is hashed with sha256, and the password reset flow uses base64.',
  'docker run -p 8080:80 -p3000:3000 app; tsc -pretty; gradle -pSomeProject; mkdir -p build',
  'src/a.ts:1204:17:error:missing 2001:4860:4860:aa:8888 12:30:45:00:11',
  '"cookie": "^0.7.1", "integrity": "sha512-9qd6a52dSZ7fkILrLqTsx81HKPkHYo3plAuiZhMiY1tIhvJL=="',
  'postgres://user:password@localhost:5432/db and https://registry.example.com:8443/@scope/name',
  'Authorization: Bearer <token>, ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, AKIAIOSFODNN7EXAMPLE, sk-learn-pipeline-tools',
  'AZURE_TOKEN_CREDENTIALS=WorkloadIdentityCredential\nAPI_KEY=${API_KEY}\nPRIVATE_KEY_PATH=/run/key.pem',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return body + "-----END PRIVATE KEY-----";',
  '{"token":"0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48","nextPageToken":"CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA"}',
  'commit 88e5fec1d2a94b7f03c6e5a8b9d0f1e2a3c4b5d6 id 0b5c77e2-41aa-4c0e-9d2f-3a8b7c6d5e4f',
])('leaves %s', (text) => expect(new Vault().mask(text)).toBe(text));

it.each([
  'docker run -i --rm -e GITHUB_TOOLSETS=repos,issues -p 8080:80 -u 1000:1000 ghcr.io/github/github-mcp-server:v0.13.0',
  'MODEL=claude-3-5-sonnet-20241022 SLACK_TEAM_ID=T01ABCD2EFG TZ=Europe/Paris python3.11 -m server --fill aaaaaaaaaaaaaaaaaaaa',
  'npx -y @modelcontextprotocol/server-filesystem@2026.8.31 /tmp/project-aB3xYz9Q ~/notes C:/Users/x/AppData',
  'TENANT_ID=0b5c77e2-41aa-4c0e-9d2f-3a8b7c6d5e4f GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json node s.js',
  'https://mcp.example.com/v1/teams/platform/mcp?toolsets=issues&key=PROJ-777',
])('takes nothing out of the settings %s', (line) => {
  expect(splitSecrets(newServer(parseTarget(line))).secrets).toEqual({});
});

it('knows a word that was sent as a password, but not inside another word', () => {
  const vault = new Vault();
  vault.masked('{"element":"Password","text":"sunflower"}', { isJson: true, source: 'sent' });
  expect(vault.mask("fill('sunflower') among sunflowers")).toBe("fill('{{secret:Password}}') among sunflowers");
});

it.each(['MYSQL_ROOT_PASSWORD=supersecret', 'secret: sunflower\n', 'sessionid=LqTsx81HKPkHYo3plAuiZhMiY1tIhvJL'])(
  'doubts %s',
  (text) =>
    expect(new Vault().doubtsIn(text, false, 'received')).toContainEqual(expect.objectContaining({ doubtful: true })),
);
