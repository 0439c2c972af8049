<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Each node is as fast as the host, and the network's latencies and bandwidths are taken as written. -->
  <config>
    <prop id="smpi/host-speed" value="1Gf"/>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/coll-selector" value="mpich"/>
    <prop id="smpi/cpu-threshold" value="0"/>
  </config>
  <!-- One switch: 100 Gbit/s each way, and 2 microseconds from node to node. -->
  <cluster id="cluster" prefix="node" suffix="" radical="0-255" speed="1Gf" bw="100Gbps" lat="1us"/>
</platform>
