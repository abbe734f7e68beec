import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const modules = new Map<string, WebAssembly.Module>();

/** A fresh instance, with a memory of its own, of the kernels in `assembly/NAME`. Each is compiled once per thread. */
export function instantiate(name: string): WebAssembly.Exports {
  let module = modules.get(name);
  if (!module) {
    module = new WebAssembly.Module(
      readFileSync(createRequire(import.meta.url).resolve(`#root/dist/kernels/${name}.wasm`)),
    );
    modules.set(name, module);
  }
  return new WebAssembly.Instance(module).exports;
}
