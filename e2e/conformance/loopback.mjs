// Preloaded into the suite and the adapter. Servers listen on loopback only, and no other host is looked up or dialled.
import net from 'node:net';

const LOOPBACK = new Set(['localhost', '127.0.0.1', '::1']);
const listen = Reflect.get(net.Server.prototype, 'listen');
const connect = Reflect.get(net.Socket.prototype, 'connect');

// The suite reads its port straight after `listen(0)`. Naming a host there would make the binding asynchronous.
const bind = net.Server.prototype._listen2;
if (!bind) throw new Error('This version of Node gives no way to keep the mock servers on loopback.');
net.Server.prototype._listen2 = function (address, port, family, ...rest) {
  return address ? bind.call(this, address, port, family, ...rest) : bind.call(this, '127.0.0.1', port, 4, ...rest);
};

net.Server.prototype.listen = function (...args) {
  this.once('listening', () => {
    const { address } = this.address();
    if (address && !LOOPBACK.has(address)) throw new Error(`A server listens on ${address}, beyond loopback.`);
  });
  return listen.apply(this, args);
};

net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === 'object' ? first.host : typeof second === 'string' && second) || 'localhost';
  if (LOOPBACK.has(host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error(`The conformance run stays on this machine, so not ${host}.`)));
  return this;
};
