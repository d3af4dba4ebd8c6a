// The locker service on @grpc/grpc-js. It never answers a parcel that is labelled "hang".
const { settings, resolve, ready, record } = require("./common.js");
const grpc = require(resolve("@grpc/grpc-js"));
const loader = require(resolve("@grpc/proto-loader"));

const definition = loader.loadSync(settings.proto, { longs: String });
const server = new grpc.Server();
server.addService(definition["lockers.v1.Lockers"], {
  Echo(call, answer) {
    const { serial, weightGrams, price, label } = call.request;
    record({
      serial,
      weightGrams,
      price: Object.is(price, -0) ? "-0" : price,
      secondsLeft: (call.getDeadline() - Date.now()) / 1000,
    });
    if (label !== "hang") answer(null, call.request);
  },
});
server.bindAsync(`127.0.0.1:${settings.port}`, grpc.ServerCredentials.createInsecure(), ready);
