// Preloaded into a server that would listen on every interface. It gets a free loopback port, and prints its origin.
import http from 'node:http';
import net from 'node:net';

http.Server.prototype.listen = function (...args) {
  this.once('listening', () => console.log(`http://127.0.0.1:${this.address().port}`));
  return net.Server.prototype.listen.call(this, 0, '127.0.0.1', ...args.filter((arg) => typeof arg === 'function'));
};
