// Runs a script as a browser with WebGPU would. Dawn's null backend validates every call and draws nothing.
import { pathToFileURL } from 'node:url';
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
Object.defineProperty(globalThis, 'navigator', { value: { gpu: create(['backend=null']) } });

const devices = [];
const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = async function (...args) {
  const device = await requestDevice.apply(this, args);
  device.pushErrorScope('validation');
  devices.push(device);
  return device;
};

await import(pathToFileURL(process.argv[2]).href);
for (const device of devices) {
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
}
// Dawn keeps the process alive while its instance can be reached.
process.exit();
