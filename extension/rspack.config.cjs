// The usual ids are hashes, one of them of the checkout's path, so no two builds would be alike.
module.exports = { optimization: { moduleIds: "natural" } };
